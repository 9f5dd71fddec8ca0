// Uploads and look-ups over HTTP. The clients run on the same cores as the daemon.
import { withDaemon } from "../e2e/harness.mjs";
import { schemaUrl, startPostgres } from "../postgres/server.mjs";
import {
  bytesIn, filesIn, games, heading, leastOf, load, median, peakMib, report, requestFile, shell, split, timed, upload,
} from "./kit.mjs";

const GAMES = 10000;
const CONNECTIONS = 64;
const ROUNDS = 3;
let peak = 0;

/** Runs `use` on an empty store. */
function fresh(use, args = []) {
  return withDaemon({ args }, async (daemon) => {
    const result = await use(daemon);
    peak = Math.max(peak, peakMib(daemon));
    return result;
  });
}

async function uploads(file, singles) {
  const p99s = [];
  const server = await startPostgres();
  const oneEach = async (daemon, notes = []) => {
    const { rate, p99Ms } = await load(daemon, CONNECTIONS, singles);
    notes.push(p99Ms);
    return GAMES / rate;
  };
  const onPostgres = async () => ["--database", await schemaUrl(server.url, `round${p99s.length}`)];
  const least = await leastOf(ROUNDS, {
    verify: async () => (await timed(`jinhua verify --jobs 2 ${file}`)).seconds,
    singles: () => fresh((daemon) => oneEach(daemon, p99s)),
    batches: () => fresh(async (daemon) => (await timed(`jinhua upload ${file}`, daemon.env)).seconds),
    postgres: async () => fresh(oneEach, await onPostgres()),
  });
  const serial = await shell(`serial ${file} serial-data "${await schemaUrl(server.url, "serial")}"`);
  await server.stop();
  report("yardstick: `verify` on two cores", GAMES / least.verify, "games/s");
  report(`durable uploads of one game each, ${CONNECTIONS} connections`, GAMES / least.singles, "games/s");
  report("... against `verify`", (100 * least.verify) / least.singles, "%", { least: 70 });
  report("... 99th percentile", median(p99s), "ms", { most: 50 });
  report("... on PostgreSQL, against SQLite", (100 * least.singles) / least.postgres, "%", { least: 60 });
  report("... the serial time on PostgreSQL, in commits of 32 games", Number(serial), "ms a game");
  report("`jinhua upload` against `verify`", (100 * least.verify) / least.batches, "%", { least: 60 });
}

async function lookups(daemon, singles) {
  const digests = await upload(daemon, await games("looked-up", 3000));
  const requests = requestFile(digests.map((digest) => `/v1/games/${digest}`));
  report("verdict look-ups", (await load(daemon, CONNECTIONS, requests, 3)).rate, "a second", { least: 20000 });
  const [, busy] = await Promise.all([load(daemon, CONNECTIONS, singles), load(daemon, 8, requests, 3)]);
  report("... 99th percentile on 8 connections, during flat-out uploads", busy.p99Ms, "ms", { most: 10 });
}

async function disk(file, bodies) {
  const data = await fresh(async (daemon) => (await upload(daemon, file)) && daemon.data);
  const sent = bodies.reduce((sum, body) => sum + body.length, 0);
  report("disk for a game, against its zstd record", bytesIn(data) / sent, "x", { most: 1.5 });
}

export async function measure() {
  heading("the daemon");
  const file = await games("large", GAMES);
  const bodies = filesIn(await split(file));
  const singles = requestFile(bodies);
  await uploads(file, singles);
  await fresh((daemon) => lookups(daemon, singles));
  await disk(file, bodies);
  report("the daemon's peak memory in all of these", peak, "MiB", { most: 128 });
}
