// Searching as a complaint or an audit would: by nickname, finding, pair and ruling, and in the order of play.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { games } from "./disputes.mjs";
import { startDaemon, vectorPath } from "./harness.mjs";

const daemon = await startDaemon();
after(() => daemon.stop());
await daemon.jinhua(["upload", vectorPath("games")]);

const search = async (query) => (await daemon.get(`/v1/games?limit=1000&${query}`)).json.games;
const all = await search("");

test("a row has its verdict's points and finding codes", () => {
  assert.ok(all.some(({ paid, due }) => paid[0] !== due[0]));
  for (const row of all) {
    const { verdict } = games.find((game) => game.verdict.digest === row.digest);
    assert.deepEqual([row.paid, row.due], [verdict.claimed, verdict.points]);
    assert.deepEqual(new Set(row.finding_codes), new Set(verdict.findings.map(({ code }) => code)));
  }
});

test("each finding's games are found", async () => {
  for (const code of new Set(all.flatMap((row) => row.finding_codes))) {
    const expected = all.filter((row) => row.finding_codes.includes(code));
    assert.deepEqual(await search(`finding=${code}`), expected);
  }
});

test("the tool finds two accounts' games by nickname, latest played first", async () => {
  const [first, second] = all[0].players;
  const expected = all
    .filter(({ players }) => players.every(({ account }) => [first.account, second.account].includes(account)))
    .sort((a, b) => Date.parse(b.started) - Date.parse(a.started));
  const filters = ["--account", second.account, "--account", first.account, "--nickname", `🀄 ${first.name} `];
  const { stdout } = await daemon.jinhua(["games", ...filters, "--order", "started", "--json"]);
  assert.deepEqual(stdout.trim().split("\n").map(JSON.parse), expected);
  const table = await daemon.jinhua(["games", "--finding", "wrong_points"]);
  assert.match(table.stdout, /Paid +Due +Final[^]*wrong_points/);
});

test("the final points follow the latest ruling", async () => {
  const { digest, due, final } = (await search("finding=false_win&ruled=false"))[0];
  assert.equal(final, null);
  const rulings = [
    [{ points: [5, -5] }, [5, -5]],
    [{ exclude: true }, null],
    [{ accept: true }, due],
  ];
  for (const [decision, expected] of rulings) {
    await daemon.post(`/v1/games/${digest}/rulings`, JSON.stringify({ referee: "R", reason: "Seen", ...decision }));
    const rows = (await search("ruled=true")).map((row) => [row.digest, row.final]);
    assert.deepEqual(rows, [[digest, expected]]);
  }
  assert.equal((await search("ruled=false")).length, all.length - 1);
});

test("a filter that means nothing is refused by name", async () => {
  const queries = ["finding=x", "ruled=x", "order=x", "account=a&account=b&account=c", "cursor=99999&order=started"];
  for (const query of queries) {
    const { status, json } = await daemon.get(`/v1/games?${query}`);
    assert.deepEqual([status, json.detail.split(":")[0]], [400, query.split("=")[0]]);
  }
});
