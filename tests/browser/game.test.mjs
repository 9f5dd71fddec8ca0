// A game's page, as the player who is sent its link uses it.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { gameNamed, gameWithFinding } from "../e2e/disputes.mjs";
import { startDaemon, vectorPath } from "../e2e/harness.mjs";
import { currentStep } from "./cases.mjs";
import { openBrowser } from "./driver.mjs";
import { assertFitsPhones } from "./fit.mjs";

const [daemon, browser] = await Promise.all([startDaemon(), openBrowser()]);
after(() => Promise.all([daemon.stop(), browser.close()]));
await daemon.jinhua(["upload", vectorPath("games")]);

const misdealt = gameNamed("a-0003");
const honest = gameNamed("a-0004");
const linkTo = ({ verdict }, rest = "") => `${daemon.url}/games/${verdict.digest}${rest}`;
const picture = (page) => page.all(".board, .commentary", "innerHTML");
const kindsIn = async (page, selector) => (await page.tiles(selector)).map((name) => name.slice(0, 2));

test("the answer comes first: what is wrong, paid, due and the difference", () =>
  browser.visit(linkTo(misdealt), async (page) => {
    const [first, second] = misdealt.record.players;
    await page.see("main", `${first.name} got 8 less than was due.`);
    assert.deepEqual(await page.rows(".balance"), [
      [`${first.name} ${first.account}`, "+8", "+16", "-8"],
      [`${second.name} ${second.account}`, "-8", "-16", "+8"],
    ]);
    assert.deepEqual(await page.all(".bar.due", "innerText"), ["+8", "0", "+8"]);
    assert.deepEqual(await page.all(".bar.paid", "innerText"), ["-8"]);
    assert.equal(await currentStep(page), misdealt.verdict.findings[0].entry);
    assert.equal((await page.all(".pair.unequal", "className")).length, 1);
  }));

test("a verified game shows its deal, its secrets and its winning sum", () =>
  browser.visit(linkTo(honest), async (page) => {
    await page.see(".headline", "Every move was legal");
    const deal = honest.record.log.find(({ act, seat }) => act === "deal" && seat === 0);
    assert.deepEqual((await kindsIn(page, ".near .hand")).sort(), [...deal.tiles].sort());
    await page.see("main", "Every tile dealt and drawn is the one that the wall gives.");
    await page.see("main", honest.record.log.at(-1).secret);

    await page.click(".chart button");
    assert.equal((await page.all(".won .faced > .tile", "className")).length, 14);
    assert.equal((await page.rows(".sum")).at(-1).at(-1), "2");
  }));

test("jumping and stepping give the same picture, and each step has its address", () =>
  browser.visit(linkTo(misdealt, "#step=0"), async (page) => {
    await page.see(".board");
    const count = misdealt.record.log.length;
    const [stepped, jumped] = await page.evaluate((count) => {
      const look = () =>
        [".board", ".commentary", ".wall"].map((part) => document.querySelector(part).innerHTML).join();
      const [stepped, jumped] = [[], []];
      for (let step = 0; step < count; step++) {
        stepped[step] = look();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
      }
      for (let step = 0; step < count; step += 7) {
        const far = (step * 101) % count;
        history.replaceState(null, "", `#step=${far}`);
        dispatchEvent(new Event("hashchange"));
        jumped.push([far, look() === stepped[far]]);
      }
      return [new Set(stepped).size, jumped];
    }, count);
    assert.equal(stepped, count);
    assert.deepEqual(
      jumped.filter(([, isSame]) => !isSame),
      [],
    );

    await page.choose("select[aria-label=Hand]", "3");
    await page.click("button", "Next step");
    await page.click("button", "See it as");
    const fragment = `#step=${await currentStep(page)}&seat=1`;
    await page.until(async () => (await page.evaluate(() => location.hash)) === fragment);
    const before = await picture(page);
    await page.goto(linkTo(misdealt, `?lang=en${fragment}`));
    await page.see(".board");
    assert.deepEqual(await picture(page), before);
  }));

test("play runs up to a fault and stops there", async () => {
  const { entry } = misdealt.verdict.findings[0];
  await browser.visit(linkTo(misdealt, `#step=${entry - 2}`), async (page) => {
    await page.click("button", "Play");
    await page.see(".remarks", "Legal then");
    await page.see("button", "Play");
    assert.equal(await currentStep(page), entry);
  });
});

test("the keys step, change hand and seat, and find the fault", () =>
  browser.visit(linkTo(misdealt, "#step=10"), async (page) => {
    const press = async (key) => (await page.press(key), currentStep(page));
    await page.see(".board");
    assert.deepEqual([await press("ArrowRight"), await press("ArrowLeft"), await press("f")], [11, 10, 141]);
    await press("Shift+ArrowRight");
    await page.see(".centre", "Hand 3");
    await press("s");
    assert.equal(await page.text(".near .name"), misdealt.record.players[1].name);

    await page.click("label", "Hide the opponent's tiles");
    assert.deepEqual([...new Set(await page.tiles(".far .hand"))], ["hidden tile"]);
  }));

test("every kind of stored finding opens on its fault", () =>
  browser.visit(daemon.url + "/?page=calculator", async (page) => {
    const codes = [
      "out_of_turn",
      "wrong_dealer",
      "wrong_wild",
      "tile_not_held",
      "illegal_timeout",
      "illegal_chow",
      "illegal_pong",
      "illegal_kong",
      "false_win",
      "aborted",
      "wrong_points",
      "bad_commit",
      "wrong_total",
      "wrong_length",
    ];
    for (const code of codes) {
      await page.goto(linkTo(gameWithFinding(code)));
      await page.see(".remarks", "The rule");
      assert.doesNotMatch(await page.text("main"), /undefined|NaN|\[object/, code);
      await assertFitsPhones(page);
    }
  }));

test("a link that is cut short says so", () =>
  browser.visit(`${linkTo(honest).slice(0, -5)}?lang=zh-Hans`, (page) => page.see("main", "找不到这场对局"), {
    refusals: [404],
  }));
