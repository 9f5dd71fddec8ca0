// The pages say whose word a verdict rests on before they say anything else.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { eventGames } from "../e2e/events.mjs";
import { asLines, jinhua, startDaemon, temporaryFile, vectorLines, vectorPath } from "../e2e/harness.mjs";
import { asHostSigned } from "../e2e/host_signed.mjs";
import { assertFitsWidth, launchChromium, PHONE, withPage } from "./chromium.mjs";

const [daemon, browser] = await Promise.all([startDaemon({ args: ["--public"] }), launchChromium()]);
after(() => Promise.all([daemon.stop(), browser.close()]));

const [edited] = (await vectorLines("unproven")).map((line) => JSON.parse(line));
const [due] = (await daemon.post("/v1/verify", edited)).json.results.map(({ verdict }) => verdict);
const genuine = asHostSigned(edited, ({ log }) => {
  log.filter(({ act }) => act === "settle").forEach((entry, hand) => (entry.points = due.hands[hand].points));
  log.at(-1).points = due.points;
});
const falseWin = asHostSigned({ ...edited, id: "false win", event: "other" }, ({ log }) => {
  log[3] = { act: "win", seat: log[3].seat };
});
const { results } = (await daemon.post("/v1/games", asLines([genuine, falseWin]))).json;
const [genuineDigest, falseWinDigest] = results.map(({ verdict }) => verdict.digest);

async function assertUnproven(page) {
  assert.match(await page.locator(".headline").innerText(), /^No trusted host signed this record/);
  assert.doesNotMatch(await page.locator("main").innerText(), /At fault|less than was due|Something went wrong/);
  await page.getByText("Pay nothing on it.").waitFor();
}

test("unproven files blame nobody, and lead to the stored game", () =>
  withPage(browser, `${daemon.url}/?page=verify`, PHONE, async (page) => {
    await page.getByLabel("Drop a log file").setInputFiles(vectorPath("unproven"));
    const rows = page.getByRole("button", { name: "Not signed by a trusted host" });
    const link = page.getByRole("link", { name: "A signed game with this host name and id" });
    await rows.nth(1).click();
    await assertUnproven(page);
    await page.getByText("Working…").waitFor({ state: "hidden" });
    assert.equal(await link.count(), 0);
    await rows.nth(0).click();
    await link.waitFor();
    await assertUnproven(page);
    await assertFitsWidth(page);
    await link.click();
    await page.getByRole("heading", { name: "By the host's word, every move was legal" }).waitFor();
    await page.getByText("its shuffle is only the host's word").waitFor();
    assert.ok(page.url().includes(genuineDigest));
  }));

test("another host's game with the same id is not linked", () =>
  withPage(browser, `${daemon.url}/?page=verify`, {}, async (page) => {
    const file = temporaryFile("game.json", asLines([{ ...edited, host: { name: "Another host" } }]));
    await page.getByLabel("Drop a log file").setInputFiles(file);
    await assertUnproven(page);
    await page.getByText("Working…").waitFor({ state: "hidden" });
    assert.equal(await page.getByRole("link", { name: "stored here" }).count(), 0);
  }));

test("an offline report of an unproven game says so too", async () => {
  const report = temporaryFile("report.html", "");
  await jinhua(["report", vectorPath("unproven"), "--game", edited.id, "-o", report]);
  await withPage(browser, pathToFileURL(report).href, {}, assertUnproven);
});

test("a host-signed game finds no player at fault", () =>
  withPage(browser, `${daemon.url}/games/${falseWinDigest}`, {}, async (page) => {
    assert.match(await page.locator(".headline").innerText(), /^By the host's word/);
    const finding = page.locator(".answer li", { hasText: "claimed a win" });
    assert.match(await finding.innerText(), /nothing proves that they made it/);
    assert.doesNotMatch(await finding.innerText(), /At fault/);
  }));

test("the search and the standings say which games are the host's word, and can hold them", async () => {
  await withPage(browser, daemon.url, {}, (page) =>
    page.locator("a.game", { hasText: "The host's word" }).nth(1).waitFor(),
  );
  await withPage(browser, `${daemon.url}/?page=standings&event=simulated`, {}, async (page) => {
    await page.getByText("Games that count on the host's word: 1.").waitFor();
    await page.getByText("More options").click();
    await page.getByLabel("Hold games that the players did not sign").check();
    await page.locator(".badge", { hasText: "Not signed by the players" }).waitFor();
  });
});

test("an erased game with the same id hides no link", async () => {
  const leaver = ({ players }) => (players[0].account = "leaver");
  const [game] = await eventGames("twice", 1);
  await daemon.post("/v1/games", asLines([asHostSigned(game), asHostSigned(game, leaver)]));
  await daemon.post("/v1/erasures", { account: "leaver", reason: "asked", confirm: true });
  await withPage(browser, `${daemon.url}/?page=verify`, { refusals: [410] }, async (page) => {
    await page.getByLabel("Drop a log file").setInputFiles(temporaryFile("game.json", asLines([game])));
    await page.getByRole("link", { name: "stored here" }).waitFor();
  });
});
