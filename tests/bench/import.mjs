// `jinhua import` beside `verify` on the same games, and `jinhua fit`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { asLines, jsonLines } from "../e2e/harness.mjs";
import { rowsOf } from "../e2e/rows.mjs";
import { folder, heading, leastOf, report, seed, shell, timed } from "./kit.mjs";

const RULES = "--rule base=2 --rule dealer_keeps=1 --rule dealer_doubles=1 --rule half_flush=2";

/** Writes 1,000 simulated games as rows, and that many copies of them under other ids. */
async function makeRows(copies) {
  const records = jsonLines(await shell(`jinhua simulate --games 1000 --seed ${seed} --transcript ${RULES}`));
  writeFileSync(join(folder, "rows"), asLines(records.flatMap((record) => rowsOf(record))));
  await shell(`for n in $(seq ${copies}); do sed "s/\\"game\\":\\"/&$n-/" rows; done | zstd -q -o rows${copies}.zst`);
  return `rows${copies}.zst`;
}

export async function measure() {
  heading("`import` and `fit`");
  const key = (await shell("jinhua keygen -o import.key")).trim();
  const [small, large] = [await makeRows(5), await makeRows(100)];
  const importing = `jinhua import ${RULES} --host-key import.key`;
  await shell(`${importing} ${small} | zstd -q -o imported.zst`);
  const seconds = (command) => async () => (await timed(command)).seconds;
  const least = await leastOf(5, {
    import: seconds(`${importing} ${small}`),
    verify: seconds(`jinhua verify --trust ${key} imported.zst`),
  });
  report("`import`, signing as the host", 5000 / least.import, "games/s");
  report("... against `verify` of its records", (100 * least.verify) / least.import, "%", { least: 50 });
  report("... peak memory on 100,000 games", (await timed(`${importing} ${large}`)).mib, "MiB", { most: 64 });
  await shell(`jinhua import ${large} | zstd -1 -q -o undeclared.zst`);
  const fit = await timed("jinhua fit undeclared.zst");
  report("`fit` on 100,000 games", fit.seconds, "s", { most: 60 });
  report("... peak memory", fit.mib, "MiB");
}
