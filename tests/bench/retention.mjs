// A store's size under steady traffic, with and without pruning.
import { statSync } from "node:fs";
import { join } from "node:path";
import { startDaemon } from "../e2e/harness.mjs";
import { heading, report, seed, shell, timed } from "./kit.mjs";

const [ROUNDS, GAMES] = [4, 1000];

/** Gives the bytes that each game added once the first round was over, and how long the last pruning took. */
async function growth(prunes) {
  const sizes = [];
  let [daemon, seconds] = [await startDaemon(), 0];
  for (let round = 0; round < ROUNDS; round++) {
    await shell(`jinhua upload round${round}.jsonl`, daemon.env);
    if (prunes) ({ seconds } = await timed(`jinhuad prune --data ${daemon.data} --before 2100-01-01T00:00:00Z --held`));
    await daemon.stop();
    sizes.push(statSync(join(daemon.data, "store.db")).size);
    if (round + 1 < ROUNDS) daemon = await daemon.restart();
  }
  return { bytes: (sizes.at(-1) - sizes[0]) / ((ROUNDS - 1) * GAMES), seconds };
}

export async function measure() {
  await shell(`jinhua simulate --games ${ROUNDS * GAMES} --seed ${seed} |
    split -l ${GAMES} -d -a 1 --additional-suffix .jsonl - round`);
  const [kept, pruned] = [await growth(false), await growth(true)];
  heading("retention, under steady traffic");
  report("the store grows, with nothing pruned", kept.bytes, "bytes a game");
  report("... with pruning, by the verdicts that stay", pruned.bytes, "bytes a game");
  report("... as a share", (100 * pruned.bytes) / kept.bytes, "%", { most: 15 });
  report("`jinhuad prune`, beside the daemon", GAMES / pruned.seconds, "games/s");
}
