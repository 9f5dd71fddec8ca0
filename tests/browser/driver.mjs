// One way to use a page in either engine: Chromium, or WebKit if ENGINE=webkit. Any script error fails the
// test. An engine gives a Tab: goto, back, evaluate, element, click, type, press and resize. Page builds on those.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { openChromium } from "./chromium.mjs";
import { openWebKit } from "./webkit.mjs";

const PATIENCE_MILLISECONDS = 20_000;
const SCREEN_HEIGHT = 740;

/** Runs in the page. An element whose name is just the text comes before one whose name contains it. */
function firstShown([selector, text]) {
  const nameOf = (element) => element.ariaLabel ?? (element.innerText || element.firstElementChild?.ariaLabel || "");
  const shown = [...document.querySelectorAll(selector)].filter((element) => element.getClientRects().length > 0);
  return shown.find((one) => nameOf(one).trim() === text) ?? shown.find((one) => nameOf(one).includes(text)) ?? null;
}

class Page {
  constructor(tab) {
    const { goto, back, evaluate, press } = tab;
    Object.assign(this, { tab, goto, back, evaluate, press });
  }

  /** Tries until `attempt` gives something. It may fail meanwhile, as it does while a page loads. */
  async until(attempt, what = String(attempt)) {
    for (const end = Date.now() + PATIENCE_MILLISECONDS; Date.now() < end; await sleep(20)) {
      const result = await attempt().catch(() => null);
      if (result) return result;
    }
    assert.fail(`waited in vain for ${what} at ${await this.evaluate(() => location.href)}`);
  }

  /** Waits for an element that matches the selector, and whose text or label contains `text`. */
  see(selector, text = "") {
    return this.until(() => this.tab.element(firstShown, [selector, text]), `${selector} with "${text}"`);
  }

  async click(selector, text) {
    await this.tab.click(await this.see(selector, text));
  }

  /** Types into a field, in place of what it had. */
  async fill(selector, text) {
    const field = await this.see(selector);
    await this.evaluate((input) => void (input.value = ""), field);
    await this.tab.type(field, text);
  }

  async enterToken(token) {
    await this.fill("[role=dialog] input", token);
    await this.press("Enter");
  }

  /** Sets a menu or a date, whose pickers are no part of the page. */
  async choose(selector, value) {
    const set = ([query, chosen]) => {
      const control = document.querySelector(query);
      control.value = chosen;
      control.dispatchEvent(new Event("change", { bubbles: true }));
    };
    await this.see(selector);
    await this.evaluate(set, [selector, value]);
  }

  /** One property of each element that matches now. Texts are trimmed, since engines differ in how they end them. */
  async all(selector, property) {
    const read = ([query, name]) => [...document.querySelectorAll(query)].map((element) => element[name]);
    return (await this.evaluate(read, [selector, property])).map((value) => value?.trim?.() ?? value);
  }

  async text(selector) {
    return (await this.all(selector, "innerText")).join("\n");
  }

  /** The names of the tiles under a selector, as a screen reader gets them. */
  tiles(selector) {
    return this.all(`${selector} .tile[role=img]`, "ariaLabel");
  }

  /** Each row of a table as its cells' texts. */
  rows(selector) {
    const read = (query) =>
      [...document.querySelectorAll(query)].map(({ cells }) =>
        [...cells].map((cell) => cell.innerText.replace(/\s+/g, " ").trim()),
      );
    return this.evaluate(read, `${selector} tbody tr`);
  }

  async resize(width) {
    await this.tab.resize(width, SCREEN_HEIGHT);
    await this.until(async () => (await this.evaluate(() => innerWidth)) === width, `a width of ${width}`);
  }
}

/** `visit` opens a URL in a new profile. `refusals` are the HTTP statuses that the test provokes. */
export async function openBrowser() {
  const engine = await (process.env.ENGINE === "webkit" ? openWebKit() : openChromium());
  return {
    visit: (url, use, { refusals } = {}) => engine.withTab(url, { refusals }, (tab) => use(new Page(tab))),
    close: engine.close,
  };
}
