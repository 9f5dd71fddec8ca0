// Headless Chromium, in which any console error, script error or request to another origin fails the test.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("install chromium, or name it in CHROMIUM");
}

export const launchChromium = () =>
  chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/**
 * Opens the URL in a new profile, and runs `use` with the page and the list of URLs that it asks for. `refusals` are
 * the HTTP statuses and network errors that the test provokes, which Chromium logs; other options are Playwright's.
 */
export async function withPage(browser, url, { refusals = [], ...options }, use) {
  const context = await browser.newContext({ locale: "en-US", timezoneId: "Asia/Shanghai", ...options });
  const page = await context.newPage();
  const [complaints, requested] = [[], []];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => requested.push(request.url()));
  try {
    await page.goto(url);
    return await use(page, requested);
  } finally {
    await context.close();
    const isProvoked = (text) => refusals.some((cause) => text.match(`(with a status of |net::)${cause}`));
    assert.deepEqual(
      complaints.filter((text) => !isProvoked(text)),
      [],
    );
    assert.deepEqual(
      requested.filter((other) => new URL(other).origin !== new URL(url).origin),
      [],
    );
  }
}

/** The names of the tiles under a selector, as a screen reader gets them. */
export const tilesIn = (page, selector) =>
  page.locator(`${selector} .tile[role=img]`).evaluateAll((tiles) => tiles.map((tile) => tile.ariaLabel));

/** Each row of a table as its cells' texts. */
export const rowsIn = (page, selector) =>
  page
    .locator(`${selector} tbody tr`)
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.replace(/\s+/g, " "))));

export const currentStep = async (page) => Number(await page.getByRole("slider").inputValue());

export async function enterToken(page, token) {
  await page.getByRole("dialog").locator("input").fill(token);
  await page.keyboard.press("Enter");
}

export async function assertFitsWidth(page) {
  const { scrollWidth, clientWidth } = await page.evaluate(() => {
    const { scrollWidth, clientWidth } = document.documentElement;
    return { scrollWidth, clientWidth };
  });
  assert.equal(scrollWidth, clientWidth, `${page.url()} scrolls sideways`);
}

/** The Tab of driver.mjs. */
const tabOf = (page) => ({
  goto: (url) => page.goto(url),
  back: () => page.goBack(),
  evaluate: (action, argument) => page.evaluate(action, argument),
  element: async (action, argument) => (await page.evaluateHandle(action, argument)).asElement(),
  click: (element) => element.click(),
  type: (element, text) => element.type(text),
  press: (chord) => page.keyboard.press(chord),
  resize: (width, height) => page.setViewportSize({ width, height }),
});

export async function openChromium() {
  const browser = await launchChromium();
  return {
    withTab: (url, options, use) => withPage(browser, url, options, (page) => use(tabOf(page))),
    close: () => browser.close(),
  };
}
