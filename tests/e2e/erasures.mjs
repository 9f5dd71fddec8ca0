// What the tests of erasure share: a person, a store that names them everywhere, and the search for what is left.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { attest, eventGames, resigned, result, rule, signedOff, upload } from "./events.mjs";
import { onSqlite, temporaryFolder, upkeep } from "./harness.mjs";

export const [ACCOUNT, NAME] = ["zq-8841027", "欧阳小美"];

export const erase = (daemon, args, input) =>
  daemon.jinhua(["erase", "--account", ACCOUNT, "--reason", `Asked for by ${NAME}`, ...args], { input });
export const standingsOf = async (daemon) => (await daemon.get("/v1/standings?event=cup")).json;

export function withPerson(record, seat, changes) {
  const players = [...record.players];
  players[seat] = { ...players[seat], account: ACCOUNT, name: NAME };
  return resigned(record, { players, ...changes });
}

/** Two games of the person and two of others, and every other place in which a store can name somebody. */
export async function fill(daemon) {
  const [first, second, ...others] = await eventGames("cup", 4);
  const records = [withPerson(first, 0), withPerson(second, 1), ...others];
  const games = await upload(daemon, records);
  await rule(daemon, games[1], { points: [3, -3], reason: `${NAME} left early`, note: "She was ill" });
  await rule(daemon, games[2], { accept: true, reason: `Seen by ${ACCOUNT}`, note: `Ask ${NAME}` });
  const [attested] = await attest(daemon, result("cup", "r1", [ACCOUNT, "bo"], 7));
  const penalty = { event: "cup", kind: "penalty", account: ACCOUNT, points: 5, ...signedOff };
  assert.equal((await daemon.post("/v1/directives", penalty)).status, 201);
  const roster = records.flatMap(({ players }) => players.map(({ account, key }) => ({ account, keys: [key] })));
  assert.equal((await daemon.post("/v1/settings", { event: "cup", roster })).status, 200);
  return { records, games, attested };
}

/** Tables' files lie in the database as zstd, so those that it still serves are searched too. */
export async function assertGone(daemon, words = [ACCOUNT, NAME]) {
  const names = onSqlite ? readdirSync(daemon.data) : [];
  const places = names.map((name) => [name, readFileSync(join(daemon.data, name))]);
  const backup = join(temporaryFolder(), "backup");
  assert.equal((await upkeep(daemon.data, "backup", backup)).status, 0);
  places.push(["the backup", readFileSync(join(backup, "store.db"))], ["the log", Buffer.from(daemon.log)]);
  for (const { id } of (await daemon.get("/v1/tables")).json.tables)
    for (const file of ["table.json", "table.csv", "table.html"])
      places.push([file, (await daemon.get(`/v1/tables/${id}/${file}`)).bytes]);
  for (const [place, bytes] of places)
    for (const word of words) assert.ok(!bytes.includes(word), `${place} has ${word}`);
  assert.match((await upkeep(daemon.data, "fsck")).stdout, /is sound/);
}
