// Times what a user does at a terminal, over HTTP and in Chromium. Each timer gives seconds.
import { withPage } from "../../browser/chromium.mjs";
import { leastOf, timed } from "../kit.mjs";

/** @param {() => Promise<unknown>} action */
export async function secondsOf(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

/** Some simulated faults are forgeries, for which a command that reads them exits with 1. */
export const withFaults = (line) => `sh -c '${line} || [ $? = 1 ]'`;

/** Runs in the page, until a frame with such an element in it is drawn. */
async function untilDrawn(selector) {
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.querySelector(selector)) {
    const refusal = document.querySelector(".outlet > .stack > .notice.bad");
    if (refusal) throw new Error(refusal.textContent);
    await frame();
  }
  // A frame's callbacks run before it is laid out and painted, so it is done only when the next one begins.
  await frame();
  await frame();
}

/**
 * @param {any} daemon
 * @param {import("playwright-core").Browser} browser
 */
export function timersFor(daemon, browser) {
  const once = (method, path, body) =>
    secondsOf(async () => {
      const { status, text } = await daemon.request(method, path, { body });
      if (status >= 300) throw new Error(`${path}: ${status} ${text.slice(0, 500)}`);
    });
  const withToken = (use) =>
    withPage(browser, `${daemon.url}/?page=calculator`, {}, async (tab) => {
      await tab.evaluate((token) => sessionStorage.setItem("jinhua.token", token), daemon.token);
      return use(tab);
    });
  const until = (tab, selector, action) =>
    secondsOf(async () => {
      await action();
      await tab.evaluate(untilDrawn, selector);
    });
  return {
    command: async (line) => (await timed(line, daemon.env)).seconds,
    /** A request that is slow, or that would find its work done the second time. */
    once,
    request: async (...args) => (await leastOf(3, { time: () => once(...args) })).time,
    /** Opens a page, until it shows the selector. */
    page: (path, selector) => withToken((tab) => until(tab, selector, () => tab.goto(daemon.url + path))),
    /** Opens a page, and gives `use` the tab and a timer for an action that ends in a selector. */
    onPage: (path, use) =>
      withToken(async (tab) => {
        await tab.goto(daemon.url + path);
        return use(tab, (selector, action) => until(tab, selector, action));
      }),
  };
}
