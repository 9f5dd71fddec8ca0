// The pages of an audit and of a player.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { upload } from "../e2e/events.mjs";
import { asLines, startDaemon, vectorPath } from "../e2e/harness.mjs";
import { asHostSigned } from "../e2e/host_signed.mjs";
import { signedLeague } from "../e2e/leagues.mjs";
import { unfold } from "./cases.mjs";
import { openBrowser } from "./driver.mjs";
import { assertFitsPhones } from "./fit.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";

const [daemon, browser] = await Promise.all([startDaemon({ args: ["--public"] }), openBrowser()]);
after(() => Promise.all([daemon.stop(), browser.close()]));
const rename = ({ players }) => players.forEach((one) => one.account === "0001" && (one.name = MARKUP));
await upload(daemon, asLines((await signedLeague()).map((record) => asHostSigned(record, rename))));
await daemon.jinhua(["upload", vectorPath("games")]);

test("an audit needs a token on a public daemon, and a suspect's link opens at the hand", () =>
  browser.visit(`${daemon.url}/?page=audit&event=league&lang=en`, async (page) => {
    const [suspect] = (await daemon.get("/v1/audit?event=league")).json.suspects;
    await page.see("[role=dialog]");
    assert.doesNotMatch(await page.text("main"), /Suspects/);
    await page.enterToken(daemon.token);
    await page.see(".suspect h3", MARKUP);
    assert.match(await page.text("main"), /host's word alone: 60[^]*Nothing is owed[^]*no games were withheld/);
    const { id, hand } = suspect.hands.find((one) => one.hand > 1);
    await page.click(".suspect a", `${id}, hand ${hand}`);
    await page.see(".chart .shown");
    assert.equal(await page.text(".chart .shown .axis"), String(hand));
  }));

for (const lang of ["en", "zh-Hans", "zh-Hant"]) {
  test(`an audit shows every sum, undecided game and cause, on a phone too, in ${lang}`, () =>
    browser.visit(`${daemon.url}/?page=audit&lang=${lang}`, async (page) => {
      const { owed, undecided, causes } = (await daemon.get(`/v1/audit?lang=${lang}`)).json;
      await page.click("main button.primary");
      await page.enterToken(daemon.token);
      await page.see(".day-bars");
      await unfold(page);
      const sums = (await page.all("b.number", "innerText")).map((text) => Number(text.match(/\d+/)[0]));
      assert.deepEqual(sums, owed.map(({ points }) => points).sort((a, b) => b - a).map(Math.abs));
      assert.equal((await page.all(".day-bars rect", "tagName")).length, causes.flatMap(({ days }) => days).length);
      const text = await page.text("main");
      for (const part of [...undecided.map(({ id }) => id), ...causes.map(({ example }) => example.message)])
        assert.ok(text.includes(part), part);
      assert.doesNotMatch(text, /undefined|NaN/);
      await assertFitsPhones(page);
    }));

  test(`a player's page has the sentence, the ranges, opponents and games, and no suspicion, in ${lang}`, () =>
    browser.visit(`${daemon.url}/?page=player&account=0001&event=league&lang=${lang}`, async (page) => {
      const [player] = (await daemon.get(`/v1/player?account=0001&event=league&lang=${lang}`)).json.players;
      await page.see(".notice", player.luck.sentence);
      assert.equal((await page.all(".plot .band", "tagName")).length, 4);
      assert.equal((await page.all("a.game", "href")).length, player.games);
      const played = (await page.rows("table")).map((cells) => Number(cells[1]));
      assert.deepEqual(played, player.opponents.map(({ games }) => games).sort((a, b) => b - a));
      assert.deepEqual(await page.all(".suspect", "tagName"), []);
      await assertFitsPhones(page);
    }));
}
