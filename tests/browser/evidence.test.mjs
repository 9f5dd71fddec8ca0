// A game's page shows no more and no less than its record proves.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { CLAIM, oneRound, scriptedHand } from "../e2e/disputes.mjs";
import { currentStep, reportOn, servePageCases, unfold } from "./cases.mjs";
import { openBrowser } from "./driver.mjs";

const [{ daemon, ids, digestOf, linkTo }, browser] = await Promise.all([servePageCases(), openBrowser()]);
after(() => Promise.all([daemon.stop(), browser.close()]));

test("one swapped tile in a deal is marked and named alone", () =>
  browser.visit(linkTo("rigdeal"), async (page) => {
    await page.see(".answer .finding", "起手牌里的红中，按牌墙应是一万");
    assert.deepEqual(await page.tiles(".pair.unequal"), ["一万", "红中"]);
  }));

test("a win that was let go opens at its moment, with its tile, and repeats go together", async () => {
  const moves = [...oneRound("4s", "1s"), { act: "discard", seat: 0, tile: "1s" }, ...oneRound("7z", "4s"), CLAIM];
  await browser.visit(await reportOn(scriptedHand(moves, [8, -8])), async (page) => {
    await page.click("summary", "Wins not claimed · 2");
    await page.click("details .moment button");
    await page.see(".remarks", "on a discard");
    assert.deepEqual([await currentStep(page), await page.tiles(".remarks")], [5, ["4s"]]);
    await page.click("details summary", "1 more in this hand");
    await page.click("details details button");
    await page.see(".remarks", "on a self-draw");
    assert.deepEqual([await currentStep(page), await page.tiles(".near .apart")], [6, ["1s"]]);
  });
});

test("a claim just after an abort is not said to be missing", async () => {
  await browser.visit(linkTo("abort-then-claim", "#step=187"), async (page) => {
    await page.see(".remarks", "也报了胡");
    await page.see(".answer .items > li:nth-child(2)", "这手牌都还能胡");
  });
  const { stdout } = await daemon.jinhua(["explain", digestOf("abort-then-claim"), "--hand", "1"]);
  assert.match(stdout, /187 .*\n.*puts another entry before the claim.\n +Winning tile +2s\n +188 /);
});

test("the shuffle's answer names each hand with a wrong tile, and opens at it", () =>
  browser.visit(linkTo("hostsecret-rig"), async (page) => {
    await page.see("#fairness .notice.bad", "第3局");
    const rigged = { "abort-then-rig": 1, "pong-then-rig-samehand": 2, "falsewin-then-rig": 6 };
    for (const [id, hand] of Object.entries(rigged)) {
      await page.goto(linkTo(id));
      await page.see("#fairness .notice.bad", `第${hand}局`);
      assert.deepEqual(await page.all("#fairness select", "value"), [String(hand)]);
      assert.equal((await page.tiles(".pair.unequal")).length, 2, id);
    }
    await page.choose("#fairness select", "1");
    assert.deepEqual([await page.tiles(".pair.unequal"), await currentStep(page)], [[], 191]);
  }));

test("a player who is fined for a false win was not short-changed, and the shuffle was fair", () =>
  browser.visit(linkTo("penalty"), async (page) => {
    await page.see(".answer .finding", "扣了張偉 16 分");
    await page.see(".headline", "張偉 违规");
    assert.doesNotMatch(await page.text(".headline"), /少了/);
    await page.see("#fairness .notice.good");
  }));

test("a wrong payment is not explained by the standard sum where house rules change it", async () => {
  const record = { ...scriptedHand([...oneRound("7z", "4s"), CLAIM], [8, -8]), rules: { self_draw_doubles: 0 } };
  await browser.visit(await reportOn(record), async (page) => {
    await page.see(".answer .hint", "under this game's house rules");
    assert.doesNotMatch(await page.text(".answer"), /twice on a self-draw/);
  });
});

test("the table labels what was paid and what was due", () =>
  browser.visit(linkTo("two-under"), async (page) => {
    await page.see(".near .score");
    assert.deepEqual(await page.all(".near .score div", "innerText"), ["实得 +4", "应得 +8"]);
  }));

test("no sentence has a code or tiles in notation", () =>
  browser.visit(daemon.url + "/?page=calculator", async (page) => {
    for (const url of [...ids.map((id) => linkTo(id)), linkTo("rigdeal").replace("zh-Hans", "en")]) {
      await page.goto(url);
      await page.see(".board");
      await unfold(page);
      assert.doesNotMatch(await page.text(".answer, .remarks"), /[a-z]_[a-z]|\w=\d|\b\d+[mpsz]\b/, url);
    }
  }));

test("with the opponent hidden, an open kong is shown and a concealed one is not", async () => {
  const kongAt = async (held, moves) => {
    const record = scriptedHand(moves);
    record.log[2].tiles.splice(0, held.length, ...held);
    return `${await reportOn(record)}#step=${3 + moves.length}&seat=0`;
  };
  const open = await kongAt(["1z", "1z", "1z"], [{ act: "kong", seat: 1, tile: "1z" }]);
  const drawn = [{ act: "draw", seat: 1, tile: "7z" }, { act: "kong", seat: 1, tile: "7z" }];
  for (const [url, shown] of [[open, ["1z"]], [await kongAt(["7z", "7z", "7z"], drawn), []]])
    await browser.visit(url, async (page) => {
      await page.click("label", "Hide the opponent's tiles");
      await page.see(".current", "makes a kong");
      assert.deepEqual(await page.tiles(".current"), shown);
    });
});

test("a link with a final slash opens, and without a clipboard the page says that it did not copy", () =>
  browser.visit(linkTo("rake").replace("?", "/?"), async (page) => {
    await page.see(".board");
    await page.evaluate(() => void Object.defineProperty(navigator, "clipboard", { value: undefined }));
    await page.click(".options button", "链接");
    await page.see(".shared", "没有复制");
    await page.see(".shared code", `${digestOf("rake")}#step=`);
  }));

test("Back keeps the language that was chosen since", () =>
  browser.visit(linkTo("rake"), async (page) => {
    await page.click("nav a[href*=calculator]");
    await page.see(".picker");
    await page.choose("header select", "zh-Hant");
    await page.see("html[lang=zh-Hant] .picker");
    await page.back();
    await page.see("html[lang=zh-Hant] .board");
    assert.equal(await page.evaluate(() => localStorage["jinhua.language"]), "zh-Hant");
  }));
