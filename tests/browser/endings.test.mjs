// Host-signed games that end early, as a Chinese player sees them on a phone.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { eventGames, upload } from "../e2e/events.mjs";
import { startDaemon } from "../e2e/harness.mjs";
import { asHostSigned, resignBeforeWin } from "../e2e/host_signed.mjs";
import { openBrowser } from "./driver.mjs";
import { assertFitsPhones } from "./fit.mjs";

const [daemon, browser] = await Promise.all([startDaemon(), openBrowser()]);
after(() => Promise.all([daemon.stop(), browser.close()]));
const records = await eventGames("cup", 8, "--endings", "1", "--host-signed");
const results = await upload(daemon, records);

/** Opens a game that ends with this act, at its last such entry, and gives `use` the name of that entry's author. */
function visitEnding(act, language, use) {
  const index = records.findIndex(({ log }) => log.some((entry) => entry.act === act));
  const { log, players } = records[index];
  const step = log.findLastIndex((entry) => entry.act === act);
  const link = `${daemon.url}/games/${results[index].verdict.digest}?lang=${language}#step=${step}`;
  return browser.visit(link, async (page) => {
    await use(page, players[log[step].seat].name);
    await assertFitsPhones(page);
  });
}

/** Runs in the page. Steps through the game, and gives the steps at which a held tile lies over the table's edge. */
function stepsWithTilesOffTheTable() {
  const slider = document.querySelector("input[type=range]");
  const steps = Array.from({ length: Number(slider.max) + 1 }, (_, step) => step);
  return steps.filter((step) => {
    history.replaceState(null, "", `#step=${step}`);
    dispatchEvent(new Event("hashchange"));
    const board = document.querySelector(".board");
    const left = board.getBoundingClientRect().left + board.clientLeft;
    const boxes = [...board.querySelectorAll(".hand .tile")].map((tile) => tile.getBoundingClientRect());
    return boxes.some((box) => box.left < left || box.right > left + board.clientWidth);
  });
}

test("a dissolved game is the host's word, and says who agreed", () =>
  visitEnding("dissolve", "zh-Hans", async (page, name) => {
    await page.see(".commentary", `${name}同意解散对局`);
    await page.see("main", "牌谱以双方同意解散告终。");
    await page.see("main", "主机担保");
    await page.see(".headline", "只有主机签名");
  }));

test("a resigned game says who resigned", () =>
  visitEnding("resign", "zh-Hant", async (page, name) => {
    await page.see(".commentary", `${name}認輸`);
    await page.see("main", `牌譜以${name}認輸告終。`);
  }));

test("a win that a resignation gives is the other seat's", async () => {
  const [played] = await eventGames("league", 1);
  const record = asHostSigned(played, resignBeforeWin);
  const [{ verdict }] = await upload(daemon, [record]);
  const step = record.log.findIndex(({ act }) => act === "resign");
  await browser.visit(`${daemon.url}/games/${verdict.digest}?lang=zh-Hans#step=${step}`, async (page) => {
    await page.see(".won h3");
    assert.equal(await page.text(".won h3"), `${record.players[1 - verdict.resigned_by].name} 胡牌`);
  });
});

test("a hand of 14 tiles stays on the table, when dealt and when the game ends at it", () =>
  visitEnding("resign", "zh-Hans", async (page) => {
    await page.see(".board");
    await page.resize(360);
    assert.deepEqual(await page.evaluate(stepsWithTilesOffTheTable), []);
  }));
