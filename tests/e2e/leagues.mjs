// A league that a daemon can store.
import { jinhua, jsonLines } from "./harness.mjs";
import { asHostSigned } from "./host_signed.mjs";

/** Records of the event "league", signed by the vectors' host, ten to a day. Account 0001 sees the wall. */
export async function signedLeague(games = 60) {
  const options = `--league --players 4 --games ${games} --seed stored --event league --cheat sees_wall`;
  const transcripts = jsonLines((await jinhua(["simulate", ...options.split(" ")])).stdout);
  const startOf = (i) => new Date(Date.UTC(2027, 2, 1 + Math.floor(i / 10), 8, i % 10)).toISOString();
  return transcripts.map((game, i) => asHostSigned(game, (record) => (record.started = startOf(i))));
}
