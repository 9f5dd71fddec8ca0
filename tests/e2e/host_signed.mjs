// A second writer of host-signed records, which follows schema/record.md and shares no code with the referee.
import { sha256, testKey } from "./keys.mjs";

const hostKey = testKey("host");

function headerText({ id, event = "", started, note = "", hands, rules = {}, host, players }) {
  const settings = Object.keys(rules).sort().map((name) => `${name}=${rules[name]}`);
  return [
    ...["jinhua/1", `id ${id}`, `event ${event}`, `started ${started}`, `note ${note}`, `hands ${hands}`],
    `rules ${settings.join(" ")}`,
    `host ${host.key} - ${host.name}`,
    ...players.flatMap(({ name, account }) => [`player - - ${name}`, `account ${account}`]),
    "log\n",
  ].join("\n");
}

const lineOf = ({ t = 0, act, seat, tile, tiles, points }) =>
  [t, act, seat, tile, tiles?.join(""), points?.join(" ")].filter((word) => word !== undefined).join(" ");

const without = (object, names) => Object.fromEntries(Object.entries(object).filter(([key]) => !names.includes(key)));

/** A copy of any record as a transcript. */
export const asTranscript = (record) =>
  structuredClone({
    ...record,
    host: { name: record.host.name },
    players: record.players.map(({ name, account }) => ({ name, account })),
    log: record.log.filter(({ act }) => act !== "join").map((entry) => without(entry, ["secret", "salt", "sig"])),
  });

/** A copy of any record, changed by `edit`, and then signed by the vectors' host alone. */
export function asHostSigned(source, edit = () => {}) {
  const record = asTranscript(source);
  edit(record);
  record.host.key = hostKey.key;
  const digest = record.log.reduce((link, entry) => sha256(link, lineOf(entry)), sha256(headerText(record)));
  record.log.at(-1).sig = hostKey.sign(digest);
  return record;
}

/** An edit: just before the first win, its loser resigns, and pays for it. */
export function resignBeforeWin(record) {
  const index = record.log.findIndex(({ act }) => act === "win");
  const [win, settle] = record.log.slice(index);
  const resign = { ...win, act: "resign", seat: 1 - win.seat };
  record.log.splice(index, Infinity, resign, settle, { ...settle, act: "end" });
}
