// How often the audit accuses honest bots, and how soon it names each cheat. It takes about three minutes of CPU.
import { jsonLines } from "../e2e/harness.mjs";
import { heading, report, seed, shell } from "./kit.mjs";

const HONEST_LEAGUES = 2000;
const CHEATS_LEAGUES = 50;

export async function measure() {
  heading("`audit` on leagues of bots");
  const { alarms, players, games } = JSON.parse(await shell(`leagues ${seed} honest ${HONEST_LEAGUES}`));
  const what = `honest leagues with a suspect, of ${HONEST_LEAGUES} (${players} players, ${games} games)`;
  report(what, alarms, "", { most: HONEST_LEAGUES / 1000 });
  for (const row of jsonLines(await shell(`leagues ${seed} cheats ${CHEATS_LEAGUES}`)))
    report(`\`${row.cheat}\` is named in ${row.caught} of ${CHEATS_LEAGUES} leagues after`, row.games, "games");
}
