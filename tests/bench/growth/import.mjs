// An operator's old games, from a server's rows to a search by nickname, with a tenth as many names as games.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { asLines, jsonLines } from "../../e2e/harness.mjs";
import { rowsOf } from "../../e2e/rows.mjs";
import { folder, seed, shell } from "../kit.mjs";

const GAMES_AT_ONCE = 5000;
const SURNAMES = "張王李趙劉陳楊黃周吳徐孫馬朱胡郭何林羅高";

/** A quarter of the names begin alike, and the others with one of twenty surnames. */
function playerOf(number) {
  const beginning = number % 4 ? SURNAMES[(number >> 2) % SURNAMES.length] : "🀄LuckyCat";
  return { account: String(number), name: `${beginning}${number}` };
}

async function writeRows(file, count) {
  for (let first = 0; first < count; first += GAMES_AT_ONCE) {
    const options = `--games ${GAMES_AT_ONCE} --hands 1 --rule base=2 --transcript --seed ${seed}-${first}`;
    const rows = jsonLines(await shell(`jinhua simulate ${options}`)).flatMap((record, i) => {
      const players = [0, 1].map((seat) => playerOf((2 * (first + i) + seat) % (count / 10)));
      return rowsOf({ ...record, players });
    });
    appendFileSync(join(folder, file), asLines(rows));
  }
}

export async function oneImport(count, { command, request, page }, { host }) {
  const [rows, records] = [`old${count}.rows`, `old${count}.jsonl`];
  await writeRows(rows, count);
  const signing = `--rule base=2 --host-key ${host.file}`;
  const search = (nickname) => request("GET", `/v1/games?${new URLSearchParams({ nickname, order: "started" })}`);
  return {
    "`import`, into `fit`": await command(`sh -c 'jinhua import ${rows} | jinhua fit -'`),
    "`import`, signing": await command(`sh -c 'jinhua import ${signing} ${rows} >${records}'`),
    "`upload`": await command(`jinhua upload ${records}`),
    "`GET` 50 games, latest played first": await search(""),
    "... of a whole nickname": await search("张401"),
    "... of one character, with which 4% of the names begin": await search("张"),
    "... of a beginning that a quarter of the names share": await search("luckycat"),
    "... of that and a letter more, which no name has": await search("luckycatx"),
    "the page Find a game, by that beginning": await page("/?name=luckycat", ".games"),
    "`erase`, one account of 20 games": await command("jinhua erase --account 401 --reason r --yes"),
  };
}
