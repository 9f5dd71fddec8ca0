// Each command, request and page, at a usual size and at ten times it.
import { launchChromium } from "../browser/chromium.mjs";
import { newHost, vectorHost, withDaemon } from "../e2e/harness.mjs";
import { oneAudit } from "./growth/audit.mjs";
import { oneEvent } from "./growth/event.mjs";
import { oneGame } from "./growth/game.mjs";
import { oneImport } from "./growth/import.mjs";
import { timersFor } from "./growth/timers.mjs";
import { oneTournament } from "./growth/tournament.mjs";
import { round } from "./kit.mjs";

const SUBJECTS = [
  { title: "one game, by its hands", times: oneGame, sizes: [26, 256] },
  { title: "one event, by its 8-hand games", times: oneEvent, sizes: [1000, 10000] },
  { title: "a tournament, by its entrants", times: oneTournament, sizes: [250, 2500] },
  { title: "an audit, by its 8-hand games", times: oneAudit, sizes: [500, 5000] },
  { title: "an import, by its 1-hand games", times: oneImport, sizes: [5000, 50000] },
];

async function compare({ title, times, sizes }, browser) {
  const host = await newHost();
  const options = { args: ["--quiet"], trust: [vectorHost, host.key] };
  const results = [];
  for (const size of sizes)
    results.push(await withDaemon(options, (daemon) => times(size, timersFor(daemon, browser), { daemon, host })));
  const [usual, large] = results;
  console.log(`\n| ${title} | ${sizes.map((size) => size.toLocaleString("en")).join(" | ")} | growth |`);
  console.log("| --- | --- | --- | --- |");
  for (const what of Object.keys(usual)) {
    const cells = results.map((result) => `${round(1000 * result[what])} ms`);
    console.log(`| ${what} | ${cells.join(" | ")} | ${round(large[what] / usual[what])} x |`);
  }
}

export async function measure() {
  const browser = await launchChromium();
  try {
    for (const subject of SUBJECTS) await compare(subject, browser);
  } finally {
    await browser.close();
  }
}
