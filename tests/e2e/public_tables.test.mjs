// The tables that are shown with no token are kept between requests, and a large table can be listed in part.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { attest, eventGames, resigned, result, rule, upload } from "./events.mjs";
import { startDaemon } from "./harness.mjs";

const daemon = await startDaemon();
after(() => daemon.stop());

const open = async (path) => (await daemon.get(path, { token: null })).json;
const counting = ({ verdict }) => open(`/v1/games/${verdict.digest}/counting`);
const attestMany = (event, count) =>
  attest(daemon, ...Array.from({ length: count }, (_, n) => result(event, `t${n}`, [`a${n % 50}`, "b"], 1)));

for (const [event, count] of Object.entries({ small: 1, large: 2000 })) {
  test(`a ${event} event's new game, ruling, result and settings show at once`, async () => {
    await attestMany(event, count);
    const [first, second] = await eventGames(event, 2);
    const [earlier] = await upload(daemon, [first]);
    const asked = await Promise.all(Array.from({ length: 6 }, () => counting(earlier)));
    assert.ok(asked.every(({ counts }) => counts));
    const [later] = await upload(daemon, [second]);
    assert.equal((await counting(later)).counts, true);
    await rule(daemon, later, { exclude: true });
    assert.deepEqual((await counting(later)).causes, ["excluded"]);

    const { link } = (await daemon.post("/v1/links", { standings: { event } })).json;
    const rows = (query = "") => open(`/v1/published/${link}/rows${query}`);
    assert.deepEqual((await rows()).games, []);
    await attest(daemon, result(event, "last", ["c", "b"], 5));
    const own = await rows("?account=c");
    assert.deepEqual([own.games.map(({ id }) => id), own.results.map(({ id }) => id)], [["last"], ["last"]]);
    assert.equal(own.standings.find(({ account }) => account === "b").points, -count - 5);

    await daemon.post("/v1/settings", { event, roster: [{ account: "b" }] });
    assert.deepEqual((await counting(earlier)).causes, ["off_roster"]);
  });
}

test("more events than are kept each get their own answer", async () => {
  const [record] = await eventGames("any", 1);
  const games = await upload(
    daemon,
    Array.from({ length: 7 }, (_, n) => resigned(record, { event: `e${n}`, id: `g${n}` })),
  );
  await rule(daemon, games[3], { points: [3, -3] });
  for (let pass = 0; pass < 2; pass++) {
    const answers = await Promise.all(games.map(counting));
    assert.deepEqual(answers.map(({ treatment }) => treatment).join(), "held,held,held,ruled,held,held,held");
  }
});

test("only the latest results are listed, and those that a held game's id has", async () => {
  await attest(daemon, result("long", "first", ["7", "b"], 1));
  await attestMany("long", 5);
  await attest(daemon, result("long", "last", ["c", "b"], 1));
  const [record] = await eventGames("long", 1);
  const players = record.players.map((player, seat) => ({ ...player, account: ["007", "cy"][seat] }));
  await upload(daemon, [resigned(record, { players })]);
  const { json } = await daemon.get("/v1/standings?event=long&games=refereed&results=1");
  assert.deepEqual(json.results.map(({ id }) => id), ["first", "last"]);
  assert.deepEqual(json.games.filter(({ digest }) => !digest).map(({ id }) => id), ["first", "last"]);
  assert.equal(json.earlier_results, 5);
  assert.equal(json.standings.find(({ account }) => account === "b").games, 6);
  assert.equal((await daemon.get("/v1/standings?event=long&results=0")).status, 400);
});
