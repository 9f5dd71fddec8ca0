// A game's page, as the player who is sent its link uses it.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { gameNamed, gameWithFinding } from "../e2e/disputes.mjs";
import { startDaemon, vectorPath } from "../e2e/harness.mjs";
import { assertFitsWidth, currentStep, launchChromium, PHONE, rowsIn, tilesIn, withPage } from "./chromium.mjs";

const [daemon, browser] = await Promise.all([startDaemon(), launchChromium()]);
after(() => Promise.all([daemon.stop(), browser.close()]));
await daemon.jinhua(["upload", vectorPath("games")]);

const misdealt = gameNamed("a-0003");
const honest = gameNamed("a-0004");
const linkTo = ({ verdict }, rest = "") => `${daemon.url}/games/${verdict.digest}${rest}`;
const picture = (page) =>
  page
    .locator(".replay")
    .evaluate((replay) => [".board", ".commentary"].map((part) => replay.querySelector(part).innerHTML).join());
const kindsIn = async (page, selector) => (await tilesIn(page, selector)).map((name) => name.slice(0, 2));

test("the answer comes first: what is wrong, paid, due and the difference", () =>
  withPage(browser, linkTo(misdealt), {}, async (page) => {
    const [first, second] = misdealt.record.players;
    await page.getByText(`${first.name} got 8 less than was due.`).waitFor();
    assert.deepEqual(await rowsIn(page, ".balance"), [
      [`${first.name} ${first.account}`, "+8", "+16", "-8"],
      [`${second.name} ${second.account}`, "-8", "-16", "+8"],
    ]);
    assert.deepEqual(await page.locator(".bar.due").allInnerTexts(), ["+8", "0", "+8"]);
    assert.deepEqual(await page.locator(".bar.paid").allInnerTexts(), ["-8"]);
    assert.equal(await currentStep(page), misdealt.verdict.findings[0].entry);
    assert.equal(await page.locator(".pair.unequal").count(), 1);
  }));

test("a verified game shows its deal, its secrets and its winning sum", () =>
  withPage(browser, linkTo(honest), {}, async (page) => {
    await page.getByRole("heading", { name: "Every move was legal" }).waitFor();
    const deal = honest.record.log.find(({ act, seat }) => act === "deal" && seat === 0);
    assert.deepEqual((await kindsIn(page, ".near .hand")).sort(), [...deal.tiles].sort());
    await page.getByText("Every tile dealt and drawn is the one that the wall gives.").waitFor();
    await page.getByText(honest.record.log.at(-1).secret).waitFor();

    await page.locator(".chart button").click();
    assert.equal(await page.locator(".won .faced > .tile").count(), 14);
    assert.equal((await rowsIn(page, ".sum")).at(-1).at(-1), "2");
  }));

test("jumping and stepping give the same picture, and each step has its address", () =>
  withPage(browser, linkTo(misdealt, "#step=0"), {}, async (page) => {
    await page.locator(".board").waitFor();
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

    await page.getByRole("combobox", { name: "Hand" }).selectOption("3");
    await page.getByRole("button", { name: "Next step" }).click();
    await page.getByRole("button", { name: "See it as" }).click();
    await page.waitForURL(`**#step=${await currentStep(page)}&seat=1`);
    const before = await picture(page);
    await page.reload();
    assert.equal(await picture(page), before);
  }));

test("play runs up to a fault and stops there", async () => {
  const { entry } = misdealt.verdict.findings[0];
  await withPage(browser, linkTo(misdealt, `#step=${entry - 2}`), {}, async (page) => {
    await page.getByRole("button", { name: "Play" }).click();
    await page.locator(".remarks").getByText("Legal then").waitFor();
    await page.getByRole("button", { name: "Play" }).waitFor();
    assert.equal(await currentStep(page), entry);
  });
});

test("the keys step, change hand and seat, and find the fault", () =>
  withPage(browser, linkTo(misdealt, "#step=10"), {}, async (page) => {
    const press = async (key) => (await page.keyboard.press(key), currentStep(page));
    await page.locator(".board").waitFor();
    assert.deepEqual([await press("ArrowRight"), await press("ArrowLeft"), await press("f")], [11, 10, 141]);
    await press("Shift+ArrowRight");
    await page.locator(".centre").getByText("Hand 3").waitFor();
    await press("s");
    assert.equal(await page.locator(".near .name").innerText(), misdealt.record.players[1].name);

    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "solid");
    await page.getByLabel("Hide the opponent's tiles").press("Space");
    assert.deepEqual([...new Set(await tilesIn(page, ".far .hand"))], ["hidden tile"]);
  }));

test("a phone gets its own language, fits the page, and steps by touch", () =>
  withPage(browser, linkTo(misdealt, "#step=60"), { ...PHONE, locale: "zh-TW" }, async (page) => {
    await page.getByRole("heading", { name: "這場對局有問題" }).waitFor();
    assert.match(await page.locator(".answer .items").innerText(), /第2局/);
    await assertFitsWidth(page);

    await page.getByRole("button", { name: "下一步" }).tap();
    const { x, y } = await page.locator(".centre").boundingBox();
    const touch = await page.context().newCDPSession(page);
    for (const [type, ...points] of [["touchStart", 150], ["touchMove", 50], ["touchEnd"]])
      await touch.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map((at) => ({ x: x + at, y: y + 9 })),
      });
    await page.waitForURL("**#step=62&seat=0");

    await page.getByRole("combobox", { name: "語言" }).selectOption("zh-Hans");
    await page.getByRole("heading", { name: "这场对局有问题" }).waitFor();
    assert.equal(await currentStep(page), 62);
  }));

test("every kind of stored finding opens on its fault", () =>
  withPage(browser, daemon.url + "/?page=calculator", PHONE, async (page) => {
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
      await page.locator(".remarks").getByText("The rule").waitFor();
      assert.doesNotMatch(await page.locator("main").innerText(), /undefined|NaN|\[object/, code);
      await assertFitsWidth(page);
    }
  }));

test("a link that is cut short says so", () =>
  withPage(browser, linkTo(honest).slice(0, -5), { refusals: [404], locale: "zh-CN" }, (page) =>
    page.getByText("找不到这场对局").waitFor(),
  ));
