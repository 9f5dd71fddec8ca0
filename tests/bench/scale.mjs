// A store of 1,000,000 one-hand games against one of 10,000. Each event has 10,000, so that searches find as much.
import assert from "node:assert/strict";

import { asLines, jsonLines, withDaemon } from "../e2e/harness.mjs";
import { asHostSigned } from "../e2e/host_signed.mjs";
import { filesIn, games, heading, leastOf, load, peakMib, report, requestFile, seed, shell, split } from "./kit.mjs";

const EVENT_SIZE = 10000;

/** Fills a store, and gives its folder and the digests of 1,000 games from all over it. */
function fill(events) {
  const simulate = `jinhua simulate --games ${EVENT_SIZE} --hands 1 --players 200 --seed ${seed}-$n --event e$n`;
  const sample = `grep -oE '[0-9a-f]{64}' | awk 'NR % ${events * 10} == 0'`;
  return withDaemon({ args: ["--quiet"] }, async (daemon) => {
    const command = `for n in $(seq ${events}); do ${simulate} || exit; done | jinhua upload - | ${sample}`;
    return { data: daemon.data, digests: (await shell(command, daemon.env)).trim().split("\n") };
  });
}

/** For each kind of request, the paths that it cycles through. */
async function pathsFor(daemon, digests) {
  const headers = [];
  for (const digest of digests.filter((_, i) => i % 20 === 0))
    headers.push((await daemon.get(`/v1/games/${digest}`)).json.header);
  const search = (query) => headers.map((header) => `/v1/games?${new URLSearchParams(query(header))}`);
  const hourAfter = (time) => new Date(Date.parse(time) + 3600e3).toISOString();
  return {
    "look-up": digests.map((digest) => `/v1/games/${digest}`),
    receipt: digests.map((digest) => `/v1/games/${digest}/receipt`),
    "search by `event`": search(({ event }) => ({ event })),
    "search by `host`": search(({ host }) => ({ host: host.key })),
    "search by `account`": search(({ players }) => ({ account: players[0].account })),
    "search by `name`": search(({ players }) => ({ name: players[0].name })),
    "search with `order=started`": search(({ event }) => ({ event, order: "started" })),
    "search by `id`": search(({ id }) => ({ id })),
    "search by `status`": search(() => ({ status: "verified" })),
    "search by `from` and `to`": search(({ started }) => ({ from: started, to: hourAfter(started) })),
    "search by `event` and `account`": search(({ event, players }) => ({ event, account: players[0].account })),
  };
}

/** The time that each thing takes on one store. */
async function costs({ data, digests }, uploads) {
  const start = async () => {
    const began = performance.now();
    return withDaemon({ data }, async (daemon) => (await daemon.get("/readyz")) && performance.now() - began);
  };
  const times = await leastOf(5, { "start-up": start });
  return withDaemon({ data }, async (daemon) => {
    for (const [what, paths] of Object.entries(await pathsFor(daemon, digests)))
      times[what] = 1 / (await load(daemon, 8, requestFile(paths, daemon.token), 1)).rate;
    times.upload = 1 / (await load(daemon, 64, uploads)).rate;
    return { times, mib: peakMib(daemon) };
  });
}

/** Adds an account with 500 games of 8 hands to a store, and gives the seconds of its page's two requests. */
export async function playerPageTime(data) {
  const records = jsonLines(await shell(`jinhua simulate --games 500 --players 2 --seed ${seed}-regular`));
  const rename = ({ players }) => (players[0].account = "regular");
  return withDaemon({ data }, async (daemon) => {
    await daemon.post("/v1/games", asLines(records.map((record) => asHostSigned(record, rename))));
    const began = performance.now();
    const { json } = await daemon.get("/v1/player?account=regular");
    await daemon.get("/v1/games?account=regular&order=started");
    assert.equal(json.games, 500);
    return (performance.now() - began) / 1000;
  });
}

export async function measure() {
  heading("time with 1,000,000 games stored, against 10,000");
  const uploads = requestFile(filesIn(await split(await games("further", 10000, "--hands 1"))));
  const [small, large] = [await fill(1), await fill(100)];
  const [few, many] = [await costs(small, uploads), await costs(large, uploads)];
  for (const what of Object.keys(few.times)) report(what, many.times[what] / few.times[what], "x", { most: 2 });
  report("a player's page with 500 games, on the large store", await playerPageTime(large.data), "s", { most: 1 });
  report("the daemon's peak memory on the large store", many.mib, "MiB", { most: 128 });
}
