// Games that `jinhua simulate` never makes: two with one id, or with one secret.
import { createHash, createPrivateKey, createPublicKey, sign } from "node:crypto";

const sha256 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
const pkcs8Prefix = Buffer.from("302e020100300506032b657004220420", "hex");

function party(name, seed) {
  const der = Buffer.concat([pkcs8Prefix, sha256(`test key ${name}`)]);
  const signer = createPrivateKey({ key: der, format: "der", type: "pkcs8" });
  const key = createPublicKey(signer).export({ format: "der", type: "spki" }).subarray(-32).toString("hex");
  const secret = sha256(name, seed);
  return { signer, secret: secret.toString("hex"), member: { name, key, commit: sha256(secret).toString("hex") } };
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
  const signed = ({ signer, secret }, members) => {
    link = sha256(link, [0, ...Object.values(members).flat(), secret].join(" "));
    const sig = sign(null, Buffer.concat([Buffer.from("jinhua/1"), link]), signer).toString("hex");
    return { ...members, secret, sig };
  };
  const log = seats.map((author, seat) => signed(author, { act: "join", seat }));
  log.push(signed(host, { act: "end", points: [0, 0] }));
  return JSON.stringify({ format: "jinhua/1", id, event, started, hands: 1, host: host.member, players, log });
}
