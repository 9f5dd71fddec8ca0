// The organiser's whole path with no terminal, from a new event to a player's check; and the referee's safeguards.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";

import { gameNamed } from "../e2e/disputes.mjs";
import { eventGames, resigned, signedOff, upload, verifierKey } from "../e2e/events.mjs";
import { jinhua, run, startDaemon, temporaryFolder } from "../e2e/harness.mjs";
import { launchChromium, PHONE, rowsIn, withPage } from "./chromium.mjs";
import { click, fillIn, see, unfold, withDesk } from "./desk.mjs";
import { assertFitsPhones } from "./fit.mjs";

const [daemon, browser] = await Promise.all([startDaemon(), launchChromium()]);
after(() => Promise.all([daemon.stop(), browser.close()]));

const file = (name, content) => ({ name, mimeType: "", buffer: Buffer.from(content) });
const totals = async (page) => (await rowsIn(page, ".standings")).map((cells) => [cells[1].split(" ")[0], cells[2]]);

async function assertFits(page) {
  const size = page.viewportSize();
  const resize = (width) => page.setViewportSize({ width, height: size.height });
  await assertFitsPhones({ resize, evaluate: (action) => page.evaluate(action) });
  await page.setViewportSize(size);
}

async function certify(page) {
  await click(page, "Certify this table");
  await click(page.getByRole("dialog"), "Certify");
}

const onDesk = (event, use) => withDesk(browser, daemon, event, { refusals: [409, 422] }, use);

async function setUp(page, event) {
  await fillIn(await unfold(page, "New event"), { name: event, timezone: "Asia/Tokyo" });
  await click(page, "Create the event");
  await page.getByRole("heading", { name: event }).waitFor();
  await fillIn(await unfold(page, "Ranking, dates"), { rank0: "won", rank1: "points", from: "2020-01-01T09:00" });
  await click(page, "Save the settings");
  await see(page, "Won › Points");
  const roster = await unfold(page, "Roster");
  await roster.locator("textarea").fill("账号\n007\n008\n009\n");
  await click(roster, "Preview");
  await click(roster, "Use this roster");
  await see(page.locator(".standings"), "Entrants: 3");
}

async function enterRounds(page) {
  const sheet = await unfold(page, "Results from a spreadsheet");
  const rows = "编号,round,时间,账号1,姓名1,得分1,账号2,姓名2,得分2\n1,1,2027/3/1 20:00,007,王芳,8,008,李明,-8\n";
  const { bytes } = await run("iconv", ["-t", "gb18030"], { input: rows });
  await sheet.locator("[type=file]").setInputFiles(file("第一轮.csv", bytes));
  await fillIn(sheet, signedOff);
  await click(sheet, "Preview");
  await see(sheet, "Choose the file's encoding above");
  await fillIn(sheet, { encoding: "gb18030" });
  await click(sheet, "Preview");
  await see(sheet, "2027-03-01 20:00");
  await click(sheet, "Enter these results (1)");
  await see(sheet, "Results entered: 1.");

  const one = await unfold(page, "One result");
  await fillIn(one, { id: "2", round: "1", outcome: "bye", account0: "009", name0: "张伟", points0: "4", ...signedOff });
  await click(one, "Enter the result");
  await see(page, "Byes: 1");
  const seats = { account0: "008", name0: "李明", points0: "8000", account1: "009", name1: "张伟", points1: "8000" };
  await fillIn(one, { id: "1", round: "2", outcome: "played", ...seats });
  await click(one, "Enter the result");
  await see(one, "The points do not cancel");
  await fillIn(one, { points1: "-8000" });
  await click(one, "Enter the result");
  await see(one, "Results entered: 1.");

  await fillIn(await unfold(page, "Penalty, bonus"), { account: "007", points: "3", ...signedOff });
  await click(page, "Enter the decision");
  await see(page, "007: a penalty of 3");
}

test("an event runs from its creation to a player's check", () =>
  onDesk("", async (page) => {
    const event = "春季杯";
    await setUp(page, event);
    await enterRounds(page);
    const { text, record } = gameNamed("a-0003");
    const logs = await unfold(page, "Upload game logs");
    await logs.locator("[type=file]").setInputFiles(file("logs.jsonl", `${text}\n[1]\n`));
    await click(logs, "Upload");
    await see(logs, "Stored: 1. There already: 0. Refused: 1.");
    assert.notEqual(record.event, event);
    await see(logs, "do not count here: 1");
    assert.deepEqual(await totals(page), [["李明", "+7992"], ["王芳", "+5"], ["张伟", "-7996"]]);
    await assertFits(page);

    const players = [{ account: "007", name: "王芳" }, { account: "008", name: "李明" }];
    const late = { id: "2", event, round: 2, started: "2027-03-02T20:00:00Z", players, points: [2, -2], ...signedOff };
    await daemon.post("/v1/results", { results: [late] });
    await certify(page);
    await see(page, "Nothing was certified, because the table has changed");
    await see(page, "Rank 1 · +7");
    await assertFits(page);
    await certify(page);
    await see(page, "The table is certified.");

    await click(page, "Correct this table");
    await see(page, "which they will correct");
    const withdrawal = await unfold(page.locator(".past .held", { hasText: "a penalty of 3" }), "Withdraw");
    await fillIn(withdrawal, signedOff);
    await click(withdrawal, "Enter the withdrawal");
    await see(page, "An earlier decision is withdrawn");
    await certify(page);
    await see(page, "Corrected by");
    const { tables } = (await daemon.get(`/v1/tables?event=${encodeURIComponent(event)}`)).json;
    const { options } = (await daemon.get(`/v1/tables/${tables[0].id}`)).json;
    assert.deepEqual([tables.length, options.roster.length, options.from.slice(0, 19)], [2, 3, "2020-01-01T00:00:00"]);

    const latest = page.locator(".certified .held").first();
    const [download] = await Promise.all([page.waitForEvent("download"), click(latest, "Save all files")]);
    const path = join(temporaryFolder(), "table.zip");
    await download.saveAs(path);
    const checked = await jinhua(["check", "--key", await verifierKey(daemon), path]);
    assert.equal(checked.status, 0, checked.stdout + checked.stderr);

    await click(latest, "Publish for players");
    await withPage(browser, await latest.locator(".published-link").innerText(), PHONE, (phone) => see(phone, "王芳"));

    await fillIn(await unfold(page, "More options"), { round: "1" });
    await click(page, "Show");
    await see(page.locator(".filters"), "After round 1");
    await page.locator(".standings").getByText("+8", { exact: true }).waitFor();
    await page.getByRole("link", { name: "王芳", exact: true }).click();
    await see(page, "Total");
    assert.deepEqual((await rowsIn(page, "table")).map((cells) => cells[2]), ["+8", "Not counted", "+8"]);
    await assertFits(page);
  }));

test("the halves of a conflict stand together, and no ruling overrides another unasked", async () => {
  const [record] = await eventGames("clash", 1);
  const twin = await resigned(record, { id: "twin" });
  const results = (await upload(daemon, [record, twin])).map(({ verdict }) => verdict);
  await withPage(browser, `${daemon.url}/games/${results[0].digest}`, {}, async (page) => {
    await see(page.locator(".headline.unsure"), "This game is held.");
  });
  await onDesk("clash", async (page) => {
    const half = (i) => page.locator(".conflict > .held", { has: page.locator(`[href$="${results[i].digest}"]`) });
    await see(half(0), "Due");
    const forms = [await unfold(half(0), "Rule on this game"), await unfold(half(1), "Rule on this game")];
    for (const form of forms) await fillIn(form, signedOff);
    await assertFits(page);
    await click(page, "Certify this table");
    await see(page, "Games are held: 2. Rule on them");

    await forms[0].getByLabel("Count other points").check();
    await fillIn(forms[0], { points0: "16", points1: "16" });
    await click(forms[0], "Enter the ruling");
    await see(page.getByRole("dialog"), "Is a minus sign missing?");
    await click(page, "Cancel");
    await fillIn(forms[0], { points1: "-16" });
    await click(forms[0], "Enter the ruling");
    await see(page.locator(".conflict"), "The ruling is entered.");
    await see(page, "Held games · 1");
    assert.equal(await forms[1].locator("[name=reason]").inputValue(), signedOff.reason);

    await daemon.post(`/v1/games/${results[1].digest}/rulings`, { exclude: true, referee: "R2", reason: "A copy" });
    await click(forms[1], "Enter the ruling");
    await click(page.getByRole("dialog"), "Count both");
    await see(page.getByRole("dialog"), "R2 (name entered by the organiser) · A copy");
    await click(page, "Cancel");
    await see(forms[1], "Nothing was entered.");

    const change = await unfold(page.locator(".past"), "Change the ruling");
    await change.getByLabel("Do not count the game").check();
    await fillIn(change, signedOff);
    await click(change, "Enter the ruling");
    await see(page.locator(".past del"), "+16 / -16");
  });
});

test("a result that is held for its account is settled on the page", async () => {
  const players = [{ account: "7" }, { account: "bo" }];
  const result = { id: "t1", event: "alike", started: "2027-03-01T20:00:30Z", players, points: [8, -8], ...signedOff };
  await daemon.post("/v1/results", { results: [result] });
  const [record] = await eventGames("alike", 1);
  const seats = record.players.map((player, seat) => ({ ...player, account: ["007", "cy"][seat] }));
  await daemon.post("/v1/games", await resigned(record, { players: seats }));
  await onDesk("alike", async (page) => {
    await fillIn(await unfold(page, "Settle this result"), signedOff);
    await click(page, "Enter the result");
    await click(page.getByRole("dialog"), "They are different players");
    await see(page, "Held games · 0");
  });
});

test("an unknown event is an error", () => onDesk("nowhere", (page) => see(page, "There is no event called nowhere.")));
