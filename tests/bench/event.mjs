// Standings, certifying and checking for an event of 100,000 one-hand games.
import { withDaemon } from "../e2e/harness.mjs";
import {
  filesIn, games, heading, leastOf, load, peakMib, report, requestFile, resetPeak, shell, split, timed, upload,
} from "./kit.mjs";

async function standings(daemon) {
  const ask = requestFile(["/v1/standings?event=big"], daemon.token);
  // A streamed reply ends its connection, so each needs a new one.
  const repeat = (times) => shell(`for time in $(seq ${times}); do load ${daemon.port} 1 ${ask} || exit; done`);
  const least = await leastOf(3, { ms: async () => (await load(daemon, 1, ask)).medianMs });
  report("standings over HTTP", least.ms, "ms", { most: 1000 });
  const tool = await timed("jinhua standings --event big", daemon.env);
  report("`jinhua standings`", 1000 * tool.seconds, "ms", { most: 1000 });
  const bodies = filesIn(await split(await games("meanwhile", 2000)));
  const alone = await load(daemon, 1, requestFile(bodies.slice(1000)));
  const [beside] = await Promise.all([load(daemon, 1, requestFile(bodies.slice(0, 1000))), repeat(8)]);
  report("an upload's median time during standings, against without", beside.medianMs / alone.medianMs, "x");
  report("... and its 99th percentile", beside.p99Ms, "ms", { most: 50 });
}

async function bundle(daemon, file) {
  resetPeak(daemon);
  const certify = await timed("jinhua certify --event big -o big-table", daemon.env);
  report("`certify`, with the bundle's download", certify.seconds, "s");
  report("... the daemon's peak memory", peakMib(daemon), "MiB", { most: 128 });
  const key = (await daemon.get("/v1/key")).text.trim();
  const least = await leastOf(2, {
    verify: async () => (await timed(`jinhua verify ${file}`)).seconds,
    check: async () => (await timed(`jinhua check --key ${key} big-table/bundle.tar.zst`)).seconds,
  });
  report("`check` against `verify`", (100 * least.verify) / least.check, "%", { least: 80 });
  await shell("rm -r big-table");
}

export async function measure() {
  heading("an event of 100,000 games");
  const file = await games("event", 100000, "--hands 1 --event big --players 1000");
  await withDaemon({}, async (daemon) => {
    await upload(daemon, file);
    await standings(daemon);
    await bundle(daemon, file);
  });
}
