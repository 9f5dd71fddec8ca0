// Games that `jinhua simulate` never makes: two with one id, or with one secret.
import { sha256, testKey } from "./keys.mjs";

function party(name, seed) {
  const [{ key, sign }, secret] = [testKey(name), sha256(name, seed)];
  return { sign, secret: secret.toString("hex"), member: { name, key, commit: sha256(secret).toString("hex") } };
}

/** The line of a game with no hands, signed by the vectors' host. It is flagged, and so stored. */
export function handlessGame({ id, event = "handless", seed = id }) {
  const [host, ...seats] = ["host", "player 0", "player 1"].map((name) => party(name, seed));
  const started = "2027-01-01T00:00:00Z";
  const players = seats.map(({ member }, seat) => ({ ...member, account: String(seat) }));
  const describe = ({ key, commit, name }) => `${key} ${commit} ${name}`;
  let link = sha256(
    `jinhua/1\nid ${id}\nevent ${event}\nstarted ${started}\nnote \nhands 1\nrules \nhost ${describe(host.member)}\n`,
    ...players.map((player) => `player ${describe(player)}\naccount ${player.account}\n`),
    "log\n",
  );
  const signed = ({ sign, secret }, members) => {
    link = sha256(link, [0, ...Object.values(members).flat(), secret].join(" "));
    return { ...members, secret, sig: sign(link) };
  };
  const log = seats.map((author, seat) => signed(author, { act: "join", seat }));
  log.push(signed(host, { act: "end", points: [0, 0] }));
  return JSON.stringify({ format: "jinhua/1", id, event, started, hands: 1, host: host.member, players, log });
}
