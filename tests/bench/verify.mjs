// `jinhua verify`, beside the libraries' floor and pgn-extract.
import { countEntries, games, heading, leastOf, report, round, shell, split, timed } from "./kit.mjs";

/** Many short rounds, so that each measure meets a moment when the machine is undisturbed. */
const ROUNDS = 15;
const PLIES = 2069700;
/** Measured side by side, Mortal's validate_logs ran at a third of pgn-extract's rate. */
const MORTAL_SHARE = 1 / 3;

const cpu = (command) => async () => (await timed(command)).cpu;
const seconds = (command) => async () => (await timed(command)).seconds;
const sum = (values) => values.reduce((total, value) => total + value);
const quickest = (rounds) => rounds.sort((a, b) => sum(a) - sum(b))[0];

async function oneCore() {
  const signed = await games("signed", 1000);
  const unsigned = await games("unsigned", 2000, "--transcript");
  await shell(`zstd -dc ${unsigned} | gzip > unsigned.gz`);
  await shell("for copy in $(seq 100); do cat /usr/share/pgn-extract/eco.pgn; done > chess.pgn");
  const [entries, unsignedEntries] = [await countEntries(signed), await countEntries(unsigned)];
  const floors = [];
  const least = await leastOf(ROUNDS, {
    chess: cpu("pgn-extract -r -s chess.pgn"),
    signed: cpu(`jinhua verify --jobs 1 ${signed}`),
    unsigned: cpu("jinhua verify --jobs 1 --any-host unsigned.gz"),
    floor: async () => floors.push(JSON.parse(await shell(`floor ${signed}`))),
  });
  const shares = quickest(floors.map(({ parse, hash, signatures }) => [parse, hash, signatures]));
  const floor = sum(shares);
  const mortal = (PLIES / least.chess) * MORTAL_SHARE;
  const [parse, hash, signatures] = shares.map((share) => round((share / entries) * 1e9));
  report("yardstick: `pgn-extract -r -s`", PLIES / least.chess / 1e6, "M plies/s");
  report("yardstick: Mortal's `validate_logs`, derived from that", mortal / 1e6, "M events/s");
  const detail = `unpack and parse ${parse}, hash ${hash}, signatures ${signatures} ns an entry`;
  report(`yardstick: the libraries' floor (${detail})`, entries / floor / 1e6, "M entries/s");
  report("signed games from zstd, one core", entries / least.signed / 1e6, "M entries/s");
  report("... against the floor", (100 * floor) / least.signed, "%");
  report("... against Mortal (derived)", entries / least.signed / mortal, "x", { least: 2.1 });
  report("unsigned games from gzip, one core", unsignedEntries / least.unsigned / 1e6, "M entries/s");
  report("... against Mortal (derived)", unsignedEntries / least.unsigned / mortal, "x", { least: 5 });
}

async function twoCores() {
  const large = await games("large", 10000);
  const inputs = { "one large file": large, "10,000 small files": await split(large) };
  for (const [what, path] of Object.entries(inputs)) {
    const verify = (jobs) => seconds(`jinhua verify --jobs ${jobs} ${path}`);
    const least = await leastOf(3, { one: verify(1), two: verify(2) });
    report(`two cores against one: ${what}`, least.one / least.two, "x", { least: 1.8 });
  }
  report("peak memory on 10,000 games", (await timed(`jinhua verify ${large}`)).mib, "MiB", { most: 64 });
}

export async function measure() {
  heading("`verify`");
  await oneCore();
  await twoCores();
}
