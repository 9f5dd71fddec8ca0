// The hand calculator, on a phone.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { tilesOf } from "../e2e/disputes.mjs";
import { jinhua, startDaemon } from "../e2e/harness.mjs";
import { openBrowser } from "./driver.mjs";
import { assertFitsPhones } from "./fit.mjs";

const [daemon, browser] = await Promise.all([startDaemon(), openBrowser()]);
after(() => Promise.all([daemon.stop(), browser.close()]));

const calculator = (query = "") => `${daemon.url}/?page=calculator&${query}`;
const PLAIN = "wild=9s&hand=123456m55789p23s&win=4s";

async function pick(page, notation) {
  for (const kind of tilesOf(notation)) await page.click(".picker button", kind);
}

test("the keys stay where they are as the rows fill", () =>
  browser.visit(calculator(), async (page) => {
    await page.resize(360);
    const tops = new Set();
    for (const kind of tilesOf("9s123456m55789p234s")) {
      await pick(page, kind);
      tops.add(await page.evaluate(() => document.querySelector(".picker").offsetTop));
    }
    assert.equal(tops.size, 1);
    await page.click("button", "Score the hand");
    await page.see(".outlet", "the loser pays 8.");
  }));

test("a fourth tile alike starts a chow or ends a kong, as the rest shows", () =>
  browser.visit(calculator(), async (page) => {
    const melds = () => page.all(".place:last-child .tiles", "childElementCount");
    await pick(page, "9s");
    await page.click("label", "Melds");
    await pick(page, "333345m");
    assert.deepEqual(await melds(), [3, 3]);
    await pick(page, "1111z");
    assert.deepEqual(await melds(), [3, 3, 4]);
    await page.click("label", "Held tiles");
    await pick(page, "789p7z7z");
    await page.click("button", "Score the hand");
    await page.see(".outlet", "The hand wins");
  }));

test("a discarded wildcard does not win, and the page says why", () =>
  browser.visit(calculator("wild=9s&hand=123456m55789p23s&win=9s&by=discard"), async (page) => {
    await page.see(".outlet", "A discarded wildcard cannot be claimed");
    assert.deepEqual(await page.tiles(".outlet"), ["1s", "4s"]);
  }));

test("a complete hand with too few doubles is not said to be unready", () =>
  browser.visit(calculator("wild=9p&hand=123456789m111s2s&win=2s&min_doubles=3&lang=zh-Hans"), async (page) => {
    await page.see(".outlet", "不够房规要求的起胡番数");
    assert.doesNotMatch(await page.text(".outlet"), /没有听牌/);
  }));

test("Clear clears everything, and a bad rule is shown though it was folded", () =>
  browser.visit(calculator(`${PLAIN}&flags=sea_moon&base=20`), async (page) => {
    await page.see(".outlet", "the loser pays 80.");
    await page.click("button", "Clear");
    await pick(page, "9s123456m55789p234s");
    await page.click("button", "Score the hand");
    await page.see(".outlet", "the loser pays 8.");
    await page.fill("[name=cap]", "99");
    await page.click("summary");
    await page.click("button", "Score the hand");
    await page.see(".outlet", "“most doubles” takes a whole number from 0 to 20");
    await page.see("details[open]");
  }));

test("the hand outlives a change of language", () =>
  browser.visit(calculator(), async (page) => {
    await pick(page, "9s123456m55789p234s");
    await page.click("label", "on a discard");
    await page.choose("header select", "zh-Hans");
    await page.see(".outlet .won", "4");
    assert.equal((await page.tiles(".places")).length, 15);
  }));

test("an impossible win is refused in words, by the page and the tool", async () => {
  const refusals = {
    [`${PLAIN}&flags=kong_bloom`]: "杠上开花要胡在杠后补的牌上，但这手牌没有杠",
    [`${PLAIN}&flags=sea_moon&by=discard`]: "海底捞月只能是自摸",
    "wild=9s&hand=123456m55789p23s&win=5p&by=robbed_kong": "被抢的杠已占了四张五筒，胡牌的人不可能另有一张",
    "wild=9s&hand=123456m5578p&win=9p&melds=789s": "九条是财神，不能用来吃、碰、杠",
  };
  const visit = async (page) => {
    for (const [query, sentence] of Object.entries(refusals)) {
      await page.goto(calculator(`${query}&lang=zh-Hans`));
      await page.see(".outlet .bad");
      assert.equal((await page.text(".outlet")).trim(), sentence);
    }
  };
  await browser.visit(calculator(), visit, { refusals: [422] });
  const { status, stderr } = await jinhua(["score", "--wild", "9s", "--win", "4s", "--kong-bloom", "123456m55789p23s"]);
  assert.deepEqual([status, /has no kong/.test(stderr)], [2, true]);
});

test("each line of a capped sum is true, and the largest sum fits", () =>
  browser.visit(calculator("wild=9s&hand=123456m789p2349s&win=9s&base=100&cap=1"), async (page) => {
    await page.see(".sum");
    const lines = (await page.rows(".sum")).map((cells) => cells.slice(2).join(" ").trim());
    assert.deepEqual(lines, ["100", "×8 800", "÷4 200", "×2 400"]);
    await assertFitsPhones(page);
    await page.goto(calculator(`${PLAIN}&flags=sea_moon&sea_moon=20&base=10000&dealer=1&dealer_doubles=5`));
    await page.see(".sum", "671088640000");
    await assertFitsPhones(page);
  }));
