// Audits of a server that pays some hands wrongly, with a tenth as many accounts as games.
import { games } from "../kit.mjs";
import { withFaults } from "./timers.mjs";

export async function oneAudit(count, { command, once, request, page }) {
  const mixed = await games(`faulty${count}`, count, `--event club --players ${count / 10} --faults 0.2`);
  const regular = await games(`regular${count}`, count / 10, "--event pair --players 2");
  await command(withFaults(`jinhua upload ${mixed} ${regular}`));
  return {
    "`audit --xlsx` on a file": await command(withFaults(`jinhua audit --xlsx audit.xlsx ${mixed}`)),
    "`audit` on the daemon": await command("jinhua audit --event club"),
    "`GET /v1/audit.xlsx`": await once("GET", "/v1/audit.xlsx?event=club"),
    "the page Audit": await page("/?page=audit&event=club", ".owed"),
    "`GET /v1/player`, who has a tenth of the games": await request("GET", "/v1/player?account=0001"),
    "that player's page": await page("/?page=player&account=0001", ".games"),
    "the page Find a game, by a finding": await page("/?finding=wrong_points", ".games"),
  };
}
