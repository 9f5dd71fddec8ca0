// One player's client. In a project of your own, import from "jinhua-seat".
import { Seat, generateKeyPair, signerFromKeyPair } from "../js/jinhua.js";

/** The JSON values in a stream of lines. @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream */
async function* readLines(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** @param {string} tile @param {string} other */
function closeness(tile, other) {
  if (tile === other) return 3;
  return tile[1] === other[1] && tile[1] !== "z" ? Math.max(0, 3 - Math.abs(Number(tile[0]) - Number(other[0]))) : 0;
}

/**
 * Stands in for a person: wins when it can, agrees to dissolve, never claims, and throws its loneliest tile.
 * @param {Seat} seat @returns {import("../js/jinhua.js").Move | undefined}
 */
function choose({ legal, view, number }) {
  const held = view?.seats?.[number ?? 0].held ?? [];
  /** @param {{tile?: string}} move */
  const worth = ({ tile = "" }) => (tile === view?.wild ? 99 : held.reduce((sum, it) => sum + closeness(tile, it), 0));
  const discards = legal.filter((move) => move.act === "discard").sort((a, b) => worth(a) - worth(b));
  const win = legal.find((move) => move.act === "win");
  if (!win && view?.dissolve_offered_by === 1 - (number ?? 0)) return { act: "dissolve" };
  return win ?? discards[0] ?? legal.at(-1);
}

/** Stands in for a settlement screen. @param {import("../js/jinhua.js").Reveal} reveal */
function settlement({ hand, reading, sum }) {
  const groups = reading.groups.map(({ tiles }) => tiles.join("")).join(" ");
  return `hand ${hand} was won with ${groups}: ${sum.map(({ item, points }) => `${item} ${points}`).join(", ")}`;
}

/**
 * Plays one game, and gives its record.
 * @param {string} server @param {{name: string, account: string, hostKey: string}} who
 * @param {(text: string) => void} [show] is given each winning hand
 */
export async function play(server, who, show) {
  const seat = await Seat.create({ ...who, signer: await signerFromKeyPair(await generateKeyPair()) });
  const { body, headers } = await fetch(`${server}/sit`, { method: "POST", body: JSON.stringify(seat.offer) });
  const ticket = headers.get("ticket");
  if (!body || !ticket) throw new Error("the server gave no seat");
  /** @param {object} value */
  const send = (value) => fetch(`${server}/say`, { method: "POST", headers: { ticket }, body: JSON.stringify(value) });

  let shown = 0;
  for await (const message of readLines(body)) {
    const reply = await seat.receive(message);
    if (seat.reveal && seat.reveal.hand > shown) show?.(settlement(seat.reveal));
    shown = seat.reveal?.hand ?? shown;
    if (seat.record) return seat.record;
    if (seat.refused) console.error(`${who.name}: ${seat.refused.reason}`);
    const move = choose(seat);
    if (reply) await send(reply);
    else if (move) await send(await seat.play(move));
  }
  throw new Error("the game did not end");
}
