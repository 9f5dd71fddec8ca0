// How long the page of a 256-hand game takes to open, and to show a step.
import { fileURLToPath } from "node:url";

import { launchChromium, withPage } from "../browser/chromium.mjs";
import { jinhua, newHost, withDaemon } from "../e2e/harness.mjs";

const OPENINGS = 5;
const STEPS = 200;

const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** From the start of navigation until a frame with the table in it is drawn. */
async function timeOpening() {
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.querySelector(".board .tile")) await frame();
  await frame();
  return performance.now();
}

/** Each from the key until the frame's script, style, layout and paint are done on the main thread. */
async function timeSteps(count) {
  const times = [];
  for (let i = 0; i < count; i++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    times.push(performance.now() - start);
  }
  return times;
}

/** The median opening, each in a new profile with nothing cached, and the median step. */
export async function measure() {
  const host = await newHost();
  const { bytes } = await jinhua(["simulate", "--games", "1", "--hands", "256", "--host-key", host.file]);
  const browser = await launchChromium();
  return withDaemon({ trust: [host.key] }, async (daemon) => {
    const { digest } = (await daemon.post("/v1/games", bytes)).json.results[0].verdict;
    const url = `${daemon.url}/games/${digest}`;
    const openings = [];
    while (openings.length < OPENINGS)
      openings.push(await withPage(browser, url, {}, (page) => page.evaluate(timeOpening)));
    const steps = await withPage(browser, `${url}#step=10000`, {}, async (page) => {
      await page.evaluate(timeOpening);
      return page.evaluate(timeSteps, STEPS);
    });
    return { openMs: median(openings), stepMs: median(steps) };
  }).finally(() => browser.close());
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(await measure());
