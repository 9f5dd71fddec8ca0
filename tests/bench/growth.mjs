// Every other command and request, at a usual size and at ten times it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { vectorPath, withDaemon } from "../e2e/harness.mjs";
import { folder, games, leastOf, round, seed, shell, timed, upload } from "./kit.mjs";

/** Gives functions that time a command once, and a request as the least of three, in seconds. */
function timers(daemon) {
  const request = async (method, path, body) => {
    const start = performance.now();
    const { status } = await daemon.request(method, path, { body });
    if (status >= 300) throw new Error(`${path}: ${status}`);
    return (performance.now() - start) / 1000;
  };
  return {
    command: async (line) => (await timed(line, daemon.env)).seconds,
    request: async (...args) => (await leastOf(3, { time: () => request(...args) })).time,
  };
}

async function oneGame(daemon, hands) {
  const { command, request } = timers(daemon);
  const file = await games(`hands${hands}`, 1, `--hands ${hands} --event long`);
  const allSigned = await games(`signed${hands}`, 1, `--hands ${hands} --all-signatures`);
  const [digest] = await upload(daemon, file);
  return {
    "`verify`": await command(`jinhua verify ${file}`),
    "`verify`, all signatures kept": await command(`jinhua verify ${allSigned}`),
    "`explain`": await command(`jinhua explain ${file}`),
    "`report`": await command(`jinhua report -o - ${file}`),
    "`wall`": await command(`jinhua wall --hand ${hands} ${file}`),
    "`POST /v1/verify`": await request("POST", "/v1/verify", await shell(`zstd -dc ${file}`)),
    "`GET` the verdict": await request("GET", `/v1/games/${digest}`),
    "`GET` the record": await request("GET", `/v1/games/${digest}/record`),
    "`GET` the replay": await request("GET", `/v1/games/${digest}/replay`),
  };
}

async function writeInputs(count) {
  const rows = Array.from({ length: count }, (_, i) => `r${i},2027-03-01T20:00:00Z,a${i % 50},8,b${i % 70},-8`);
  writeFileSync(join(folder, "results.csv"), `id,started,account1,points1,account2,points2\n${rows.join("\n")}\n`);
  const asks = `zstd -dc ${vectorPath("hands")} | sed 's/^{"ask"://; s/,"expect".*//'`;
  await shell(`for copy in $(seq ${count / 500}); do ${asks}; done > asks.jsonl`);
}

async function oneEvent(daemon, count) {
  const { command, request } = timers(daemon);
  const key = (await daemon.get("/v1/key")).text.trim();
  await writeInputs(count);
  const times = {
    "`simulate`": await command(`jinhua simulate --games ${count} --seed ${seed}`),
    "`score --batch`, 6 hands for each game": await command("jinhua score --batch asks.jsonl"),
    "`upload`": await command(`jinhua upload ${await games(`cup${count}`, count, "--event cup --players 64")}`),
    "`games`, all of them": await command(`jinhua games --event cup --limit ${count}`),
    "`attest`, as many results": await command("jinhua attest --event real --referee r --reason r results.csv"),
    "`GET /v1/events`": await request("GET", "/v1/events"),
    "`standings`": await command("jinhua standings --event cup"),
    "`certify`": await command(`jinhua certify --event cup -o table${count}`),
    "`check`": await command(`jinhua check --key ${key} table${count}`),
    "`backup`": await command(`jinhuad backup --data ${daemon.data} backup${count}`),
    "`fsck`": await command(`jinhuad fsck --data ${daemon.data}`),
    "`restore`": await command(`jinhuad restore --data restored${count} backup${count}`),
  };
  return { ...times, "`reverify`": await command(`jinhuad reverify --data restored${count}`) };
}

async function compare(title, measure, sizes) {
  const results = [];
  for (const size of sizes) results.push(await withDaemon({}, (daemon) => measure(daemon, size)));
  const [usual, large] = results;
  console.log(`\n| ${title} | ${sizes.map((size) => size.toLocaleString("en")).join(" | ")} | growth |`);
  console.log("| --- | --- | --- | --- |");
  for (const what of Object.keys(usual)) {
    const times = results.map((result) => `${round(1000 * result[what])} ms`);
    console.log(`| ${what} | ${times.join(" | ")} | ${round(large[what] / usual[what])} x |`);
  }
}

export async function measure() {
  await compare("one game, by its hands", oneGame, [26, 256]);
  await compare("one event, by its 8-hand games", oneEvent, [1000, 10000]);
}
