// The daemon's peak memory under the costliest requests of each kind, against the bound that the manual states.
import { MiB, conflicting, manyResults, mostFindings, postFrom, wordyFindings, zeros } from "../e2e/costly.mjs";
import { zstd } from "../e2e/games.mjs";
import { withDaemon } from "../e2e/harness.mjs";
import { heading, peakMib, report, shell } from "./kit.mjs";

const WORKERS = 2;
const BOUND_MIB = 96 + 100 + 16 * WORKERS;
const CLIENTS = [2, 3, 4, 5];

export async function measure() {
  heading(`peak memory, with ${CLIENTS.length} clients at once`);
  const [sameId, copies] = await conflicting(10000);
  const longGame = await zstd(await shell("jinhua simulate --games 1 --hands 256"));
  const wordy = await wordyFindings(1, 10000);
  const requests = [
    ["8 MiB of zeros to `/v1/results`", "/v1/results", await zeros("results", 8 * MiB)],
    ["10,000 long results", "/v1/results", await manyResults()],
    ["1 MiB of zeros as the options of standings", "/v1/standings", await zeros("accept", MiB)],
    ["10,000 games with 100 conflicts each", "/v1/games", copies],
    ["2,000 of them", "/v1/games", (await conflicting(2000))[1]],
    ["65,000 findings with long names to `/v1/verify`", "/v1/verify", await mostFindings()],
    ["10,000 of them", "/v1/verify", wordy],
    ["... to `/v1/replay`", "/v1/replay", wordy],
    ["a game of 256 hands to `/v1/replay`", "/v1/replay", longGame],
    ["32 MiB of blanks", "/v1/games", Buffer.alloc(32 * MiB, " ")],
  ];
  const peakOf = (chosen) =>
    withDaemon({ args: ["--workers", String(WORKERS)] }, async (daemon) => {
      await daemon.post("/v1/games", sameId);
      const send = (client) => chosen.map(([, path, body]) => postFrom(daemon, client, path, body));
      await Promise.all(CLIENTS.flatMap(send));
      return peakMib(daemon);
    });
  for (const each of requests) report(each[0], await peakOf([each]), "MiB", { most: BOUND_MIB });
  report("all of these together", await peakOf(requests), "MiB", { most: BOUND_MIB });
}
