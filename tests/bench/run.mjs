// Runs the benchmark's parts, or those named, and prints each as a Markdown table.
import { cpus } from "node:os";
import { heading, report, seed } from "./kit.mjs";

async function live() {
  const { tables, movesPerSecond } = await (await import("./host.mjs")).measure();
  const { openMs, stepMs } = await (await import("./viewer.mjs")).measure();
  heading("live play and the viewer");
  report(`\`host\` with ${tables} tables and its journal`, movesPerSecond, "moves/s", { least: 5000 });
  report("the viewer opens a 256-hand game", openMs, "ms", { most: 1000 });
  report("one step in the viewer, paint included: median", stepMs, "ms", { most: 16 });
}

const inFile = (name) => async () => (await import(`./${name}.mjs`)).measure();
const files = ["verify", "import", "audit", "leagues", "daemon", "growth", "event", "scale", "retention", "memory"];
const parts = Object.fromEntries(files.map((name) => [name, inFile(name)]));
parts.live = live;

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
if (!names.every((name) => name in parts)) throw new Error(`the parts are: ${Object.keys(parts).join(" ")}`);
console.log(`SEED=${seed} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of names) await parts[name]();
