// No number is cut at 320 or 360 px, with the largest points and the longest names.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { CLAIM, oneRound, scriptedHand } from "../e2e/disputes.mjs";
import { reportOn, servePageCases, unfold } from "./cases.mjs";
import { openBrowser } from "./driver.mjs";
import { assertFitsPhones } from "./fit.mjs";

const [{ daemon, linkTo }, browser] = await Promise.all([servePageCases(), openBrowser()]);
after(() => Promise.all([daemon.stop(), browser.close()]));

async function assertGameFits(page, url) {
  await page.goto(url);
  await page.see(".board");
  await unfold(page);
  await assertFitsPhones(page);
}

test("a game's page fits", () =>
  browser.visit(linkTo("rake"), async (page) => {
    for (const id of ["base1000", "longnames", "two-under", "rake", "penalty"])
      for (const language of ["zh-Hans", "en"]) await assertGameFits(page, linkTo(id).replace("zh-Hans", language));
  }));

test("a report with the largest points and the longest names fits", async () => {
  const url = await reportOn({
    ...scriptedHand([...oneRound("7z", "9s"), CLAIM], [-999999999999, 999999999999]),
    rules: { base: 10000, heavenly: 20, knock: 20, self_draw_doubles: 5, dealer_doubles: 5 },
    players: ["長".repeat(85), "W".repeat(256)].map((name, seat) => ({ name, account: `a${seat}` })),
  });
  await browser.visit(url, async (page) => {
    for (const rest of ["?lang=zh-Hans", "?lang=en", "?lang=zh-Hant#step=7"]) await assertGameFits(page, url + rest);
  });
});

test("a long game's chart says which hands it shows", async () => {
  const record = scriptedHand([{ act: "abort" }]);
  const log = Array(40).fill(record.log.slice(0, -1)).flat();
  await browser.visit(await reportOn({ ...record, hands: 40, log }), async (page) => {
    await page.choose("select[aria-label='Points by hand']", "33");
    assert.deepEqual(await page.all(".chart .axis", "textContent"), ["33", "34", "35", "36", "37", "38", "39", "40"]);
    await assertFitsPhones(page);
  });
});

test("search and standings open, behind a token", () =>
  browser.visit(daemon.url, async (page) => {
    await page.enterToken(daemon.token);
    await page.see("a.game", "rigdeal");
    await page.click("nav a", "Standings");
    await page.see("h2", "Held games");
  }));

test("the check notices a number that is cut", () =>
  browser.visit(linkTo("base1000"), async (page) => {
    await page.see(".balance");
    const cut = { display: "inline-block", width: "2em", overflow: "hidden" };
    await page.evaluate((style) => void Object.assign(document.querySelector(".differs").style, style), cut);
    await assert.rejects(assertFitsPhones(page), /-8000 .* is cut off/);
  }));
