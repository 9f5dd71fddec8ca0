// Games for the daemon's tests.
import { jinhua, run, vectorLines } from "./harness.mjs";

/** Each vector as {line, record, verdict}. */
export async function vectorGames() {
  const [lines, verdicts] = await Promise.all([vectorLines("games"), vectorLines("verdicts")]);
  return lines.map((line, i) => ({ line, record: JSON.parse(line), verdict: JSON.parse(verdicts[i]) }));
}

/** The first vector that is verified. */
export const honestGame = async () => (await vectorGames()).find(({ verdict }) => verdict.status === "verified");

/** Lines of honest games that the host signed. */
export async function simulate(host, games, ...args) {
  const { stdout } = await jinhua(["simulate", "--games", String(games), "--host-key", host.file, ...args]);
  return stdout.split("\n").filter(Boolean);
}

export const zstd = async (input, ...args) => (await run("zstd", ["-c", ...args], { input })).bytes;
