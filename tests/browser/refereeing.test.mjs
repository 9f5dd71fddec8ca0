// The referee's forms that the organiser's path does not pass through, with totals that are worked out in the comments.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";

import { attest, certify, eventGames, resigned, result, signedOff, upload, verifierKey } from "../e2e/events.mjs";
import { jinhua, startDaemon, temporaryFolder } from "../e2e/harness.mjs";
import { launchChromium, PHONE, rowsIn, withPage } from "./chromium.mjs";
import { click, fillIn, see, unfold, withDesk } from "./desk.mjs";

const [daemon, browser] = await Promise.all([startDaemon(), launchChromium()]);
after(() => Promise.all([daemon.stop(), browser.close()]));

const onDesk = (event, token, use) => withDesk(browser, daemon, event, { token, refusals: [404, 410] }, use);
const tableOf = async (event, query = "") => (await daemon.get(`/v1/standings?event=${event}${query}`)).json;
const lines = ({ standings }) =>
  standings.map(({ rank, account, points, won, lost, tied }) => `${rank} ${account} ${points} ${won}-${lost}-${tied}`);

test("a referee's own token enters forfeits, a disqualification and a round's times", async () => {
  const event = "own";
  const { token } = (await daemon.post("/v1/referees", { name: "王芳" })).json;
  await daemon.post("/v1/settings", { event, rank_by: "won,head_to_head,points", timezone: "Asia/Shanghai" });
  await attest(daemon, result(event, "1", ["a", "b"], 2), result(event, "2", ["d", "a"], 30));
  await onDesk(event, token, async (page) => {
    const one = await unfold(page, "One result");
    const enter = async (id, outcome, [account0, account1], [points0, points1]) => {
      const started = "2027-03-02T20:00";
      await fillIn(one, { id, round: "2", started, outcome, account0, account1, points0, points1, reason: "Absent" });
      await click(one, "Enter the result");
      await see(page.locator(".past"), `Round 2 · ${id}`);
    };
    await enter("1", "1", ["b", "c"], ["16", "0"]);
    await enter("2", "both", ["c", "d"], ["0", "0"]);
    await see(page.locator(".past"), "c forfeited");
    await see(page.locator(".past"), "Double forfeit");
    // a, b and d have one win each. Among them d beat a, and a beat b.
    assert.deepEqual(lines(await tableOf(event)), ["1 d 30 1-1-0", "2 a -28 1-1-0", "3 b 14 1-1-0", "4 c 0 0-2-0"]);

    const decision = await unfold(page, "Penalty, bonus");
    const times = { from: "2027-03-01T20:00", to: "2027-03-01T21:00" };
    await fillIn(decision, { kind: "round", round: "1", ...times, reason: "As announced" });
    await click(decision, "Enter the decision");
    await see(page.locator(".past"), "Round 1: 2027-03-01 20:00 – 2027-03-01 21:00");
    assert.deepEqual(lines(await tableOf(event, "&round=1")), ["1 d 30 1-0-0", "2 a -28 1-1-0", "3 b -2 0-1-0"]);

    await fillIn(decision, { kind: "disqualification", round: "", account: "d", opponents: "win", reason: "Cheated" });
    await click(decision, "Enter the decision");
    await see(page.locator(".past"), "d is disqualified");
    assert.match((await rowsIn(page, ".standings")).at(-1).join(" "), /Disqualified/);
  });
  // d's 30 and a's loss of them are gone, and a and c win their games with d. b beat c.
  const table = await tableOf(event);
  assert.deepEqual(lines(table), ["1 a 2 2-0-0", "2 b 14 1-1-0", "3 c 0 1-1-0", "null d 0 0-2-0"]);
  for (const entry of [...table.results.slice(2), ...table.directives])
    assert.deepEqual([entry.referee, typeof entry.referee_token], ["王芳", "string"]);
  const { folder } = await certify(daemon, event);
  assert.equal((await jinhua(["check", "--key", await verifierKey(daemon), folder])).status, 0);
});

test("single files are saved under the names that the check needs, and a live link is taken back", async () => {
  await upload(daemon, await eventGames("files", 1));
  await certify(daemon, "files");
  await onDesk("files", daemon.token, async (page) => {
    const folder = temporaryFolder();
    const files = await unfold(page, "Single files");
    for (const name of ["table.html", "table.csv", "table.json", "certificate", "bundle.tar.zst"]) {
      const [download] = await Promise.all([page.waitForEvent("download"), click(files, name)]);
      assert.equal(download.suggestedFilename(), name);
      await download.saveAs(join(folder, name));
    }
    assert.equal((await jinhua(["check", "--key", await verifierKey(daemon), folder])).status, 0);

    await unfold(page, "live standings");
    await click(page, "Publish live standings");
    const link = await page.locator("a.published-link").innerText();
    await withPage(browser, link, PHONE, (phone) => see(phone, "Live standings: not certified"));
    await click(page, "Take it back");
    await click(page.getByRole("dialog"), "Take it back");
    await see(page, "Publish live standings");
    const path = `/v1/published/${new URL(link).searchParams.get("table")}/rows`;
    assert.equal((await daemon.get(path, { token: null })).status, 404);
  });
});

test("a long event's earlier results are fetched when they are asked for", async () => {
  await attest(daemon, ...Array.from({ length: 1001 }, (_, n) => result("long", `t${n}-`, ["a", "b"], 1)));
  await onDesk("long", daemon.token, async (page) => {
    await page.locator("[name=find]").fill("t0-");
    await click(page, "Fetch the earlier results too (1)");
    await see(page.locator(".past"), "t0-");
  });
});

test("a typed time is on the event's clocks, however its zone is written", async () => {
  for (const timezone of ["Singapore", "utc+8"]) {
    const event = timezone.slice(0, 3);
    await daemon.post("/v1/settings", { event, timezone });
    await onDesk(event, daemon.token, async (page) => {
      const one = await unfold(page, "One result");
      const bye = { id: "1", started: "2027-03-02T20:00", outcome: "bye", account0: "a", points0: "4" };
      await fillIn(one, { ...bye, ...signedOff });
      await click(one, "Enter the result");
      await see(page.locator(".past"), "2027-03-02 20:00");
    });
    assert.equal((await tableOf(event)).results[0].started, "2027-03-02T12:00:00Z", timezone);
  }
});

test("a conflict with an erased half is shown, and both halves can be ruled on", async () => {
  const [record] = await eventGames("erased", 1);
  const players = [{ ...record.players[0], account: "leaver" }, record.players[1]];
  const halves = await upload(daemon, [resigned(record, { players }), record]);
  await daemon.post("/v1/erasures", { account: "leaver", reason: "asked", confirm: true });
  await onDesk("erased", daemon.token, async (page) => {
    for (const [ruled, { verdict }] of halves.entries()) {
      await see(page, `Held games · ${2 - ruled}`);
      const half = page.locator(".held", { has: page.locator(`.game[href$="${verdict.digest}"]`) });
      const form = await unfold(half, "Rule on this game");
      await fillIn(form, signedOff);
      await click(form, "Enter the ruling");
      await see(page.getByRole("dialog"), "An erased game is involved");
      await click(page, "Continue");
    }
    await see(page, "Held games · 0");
  });
});

test("the roster that is shown is the one in force", async () => {
  await daemon.post("/v1/settings", { event: "roster", roster: [{ account: "former" }] });
  await onDesk("roster", daemon.token, async (page) => {
    const section = await unfold(page, "Roster");
    await section.locator("textarea").fill("account\nlatter\n");
    await click(section, "Preview");
    await click(section, "Use this roster");
    await see(section, "The settings are saved.");
    assert.deepEqual(await section.locator(".roster").allInnerTexts(), ["latter", "latter"]);
  });
});

test("a referee is not told that only the admin token will do", async () => {
  const [{ verdict }] = await upload(daemon, await eventGames("asked", 1));
  await withPage(browser, `${daemon.url}/games/${verdict.digest}`, {}, async (page) => {
    await unfold(page, "Rule on this game");
    await see(page.getByRole("dialog"), "This needs a referee's or the admin token");
  });
});
