// What only Chromium can be made to have: a touch screen, a reader's own language, a focused window, no network.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { CLAIM, gameNamed, oneRound, scriptedHand } from "../e2e/disputes.mjs";
import { startDaemon } from "../e2e/harness.mjs";
import { reportOn } from "./cases.mjs";
import { assertFitsWidth, currentStep, launchChromium, PHONE, withPage } from "./chromium.mjs";

const [daemon, browser] = await Promise.all([startDaemon(), launchChromium()]);
after(() => Promise.all([daemon.stop(), browser.close()]));

const misdealt = gameNamed("a-0003");
const underpaid = scriptedHand([...oneRound("7z", "9s"), CLAIM], [4, -4]);
const linkTo = ({ verdict }, rest) => `${daemon.url}/games/${verdict.digest}${rest}`;
await daemon.post("/v1/games", misdealt.text);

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

test("a report opens in the reader's language unless it was given one, and has them all", async () => {
  await withPage(browser, await reportOn(underpaid), { locale: "zh-CN" }, (page) =>
    page.getByRole("columnheader", { name: "应得" }).waitFor(),
  );
  await withPage(browser, await reportOn(underpaid, "--lang", "zh-Hant"), {}, async (page) => {
    assert.match(await page.locator(".answer .items").innerText(), /第1局/);
    await page.getByRole("combobox", { name: "語言" }).selectOption("en");
    await page.locator(".answer .items").getByText("Hand 1").waitFor();
  });
});

test("the control that has the focus is ringed", () =>
  withPage(browser, linkTo(misdealt, "#step=10"), {}, async (page) => {
    await page.locator(".board").waitFor();
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "solid");
  }));

test("a report asks for nothing but itself", async () => {
  const url = await reportOn(underpaid);
  await withPage(browser, url, { offline: true }, async (page, requested) => {
    await page.locator(".board").waitFor();
    assert.deepEqual(requested, [url]);
  });
});
