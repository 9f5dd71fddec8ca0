// What an organiser, the referees and the players do, in an event whose every part grows with its entrants: each
// plays eight games of one hand, and has eight results on paper.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, games } from "../kit.mjs";
import { withFaults } from "./timers.mjs";

const ROUNDS = 8;
const DESK = "/?page=standings&event=open";
const SIGNING = { referee: "r", reason: "r" };
const SIGNING_OPTIONS = "--referee r --reason r";

const accountOf = (number) => String(number + 1).padStart(4, "0");
const inRange = (length, make) => Array.from({ length }, (_, i) => make(i));

/** Each entrant plays once in each round, against another opponent. */
function resultsSheet(entrants) {
  const half = entrants / 2;
  const row = (round, table) => {
    const [first, second] = [table, half + ((table + round) % half)].map(accountOf);
    return `t${table},${round + 1},2027-03-01T20:00:00Z,${first},王${first},8,${second},陳${second},-8`;
  };
  const rows = inRange(ROUNDS, (round) => inRange(half, (table) => row(round, table))).flat();
  return `id,round,started,account1,name1,points1,account2,name2,points2\n${rows.join("\n")}\n`;
}

async function entering(entrants, { command, request, onPage }) {
  const sheet = resultsSheet(entrants);
  writeFileSync(join(folder, "results.csv"), sheet);
  writeFileSync(join(folder, "roster.csv"), `account\n${inRange(entrants, accountOf).join("\n")}\n`);
  return {
    "`event --roster`": await command("jinhua event --event open --roster roster.csv"),
    "`POST /v1/sheets/results`": await request("POST", "/v1/sheets/results?event=open&referee=r&reason=r", sheet),
    ...(await onPage(DESK, async (tab, until) => {
      const form = tab.locator("details", { hasText: "Results from a spreadsheet" });
      await form.locator("summary").click();
      await form.locator("[type=file]").setInputFiles(join(folder, "results.csv"));
      for (const [name, value] of Object.entries(SIGNING)) await form.locator(`[name=${name}]`).fill(value);
      const press = (label) => () => form.getByRole("button", { name: label }).dispatchEvent("click");
      return {
        "the event's page previews the sheet": await until("details .outlet table", press("Preview")),
        "... and enters it": await until("details .notice.good", press("Enter these results")),
      };
    })),
    "`attest`, as many again": await command(`jinhua attest --event other ${SIGNING_OPTIONS} results.csv`),
  };
}

async function refereeing(entrants, daemon, { command, once, request, page, onPage }) {
  const { games: held, state } = (await daemon.get("/v1/standings?event=open&games=held")).json;
  const [first, second, ...others] = held.map(({ digest }) => digest);
  for (const digest of others.slice(others.length / 2))
    await once("POST", `/v1/games/${digest}/rulings`, { accept: true, ...SIGNING });
  for (const account of inRange(entrants / 50, accountOf))
    await once("POST", "/v1/directives", { event: "open", kind: "penalty", account, points: 8, ...SIGNING });
  return {
    "`direct`": await command(`jinhua direct bonus --event open --account 0001 --points 8 ${SIGNING_OPTIONS}`),
    "`rule --shown`": await command(`jinhua rule ${first} --accept ${SIGNING_OPTIONS} --shown ${state}`),
    "`GET` how a game counts": await once("GET", `/v1/games/${second}/counting`),
    "`GET /v1/standings`": await request("GET", "/v1/standings?event=open"),
    "... by `head_to_head`": await request("GET", "/v1/standings?event=open&rank_by=won,head_to_head"),
    "... as a workbook": await request("GET", "/v1/standings.xlsx?event=open"),
    "the event's page": await page(DESK, ".held dl"),
    "... unfolds all the standings": await onPage(DESK, async (tab, until) => {
      const more = tab.locator(".standings summary");
      await more.waitFor();
      return until(".standings details tr", () => more.dispatchEvent("click"));
    }),
    "... for one player": await page(`${DESK}&account=0001`, ".desk table"),
  };
}

async function publishing(daemon, { command, once, request, page, onPage }) {
  const certifying = await command(`jinhua certify --event open --allow-held -o open${daemon.port}`);
  const [{ id }] = (await daemon.get("/v1/tables?event=open")).json.tables;
  const linkTo = async (target) => (await daemon.post("/v1/links", target)).json.link;
  const [link, live] = [await linkTo({ table: id }), await linkTo({ standings: { event: "open" } })];
  return {
    "`certify`": certifying,
    "`GET` the table's workbook": await request("GET", `/v1/tables/${id}/table.xlsx`),
    "`GET` a published table's rows": await request("GET", `/v1/published/${link}/rows`),
    "... one player's": await request("GET", `/v1/published/${link}/rows?account=0001`),
    "... one player's, of live standings": await request("GET", `/v1/published/${live}/rows?account=0001`),
    "... its proof": await once("GET", `/v1/published/${link}/files.zip`),
    "the published page": await page(`/?table=${link}`, "tbody tr"),
    "... finds a player": await onPage(`/?table=${link}`, async (tab, until) => {
      await tab.locator("[name=player]").waitFor();
      return until("tbody tr:only-child", () => tab.fill("[name=player]", "0077"));
    }),
    "... shows that player's games": await page(`/?table=${link}&account=0001`, ".published-entry"),
  };
}

export async function oneTournament(entrants, timers, { daemon }) {
  const options = `--hands 1 --event open --players ${entrants} --faults 0.1`;
  const file = await games(`open${entrants}`, (entrants * ROUNDS) / 2, options);
  await timers.command(withFaults(`jinhua upload ${file}`));
  return {
    ...(await entering(entrants, timers)),
    ...(await refereeing(entrants, daemon, timers)),
    ...(await publishing(daemon, timers)),
    "`erase`, one entrant": await timers.command("jinhua erase --account 0001 --reason r --keep-tables --yes"),
  };
}
