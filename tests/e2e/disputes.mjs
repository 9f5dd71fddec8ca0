// The vectors' games with their expected verdicts, for the tests of explain and the pages.
import { vectorGames } from "./games.mjs";

/** Each is {text, record, verdict}. */
export const games = (await vectorGames()).map(({ line, ...game }) => ({ text: line, ...game }));

export const gameNamed = (id) => games.find(({ record }) => record.id === id);

/** A game that a daemon stores, and whose first finding has this code. */
export const gameWithFinding = (code) =>
  games.find(({ verdict }) => verdict.trusted && verdict.status === "flagged" && verdict.findings[0].code === code);

/** "12m5z" gives ["1m", "2m", "5z"]. */
export const tilesOf = (notation) =>
  [...notation.matchAll(/(\d+)(\D)/g)].flatMap(([, ranks, suit]) => [...ranks].map((rank) => rank + suit));

/** One hand as a transcript: 9s is wild, the dealer 王芳 waits on 1s and 4s, and `moves` follow her first discard. */
export const scriptedHand = (moves, points = [0, 0]) => ({
  format: "jinhua/1",
  id: "scripted",
  started: "2027-03-03T20:00:00+08:00",
  hands: 1,
  host: { name: "Club" },
  players: [
    { name: "王芳", account: "007" },
    { name: "Lin Wei", account: "008" },
  ],
  log: [
    { act: "start", seat: 0, tile: "9s" },
    { act: "deal", seat: 0, tiles: tilesOf("123456m55789p23s1z") },
    { act: "deal", seat: 1, tiles: tilesOf("1199m1133p147s23z") },
    { act: "discard", seat: 0, tile: "1z" },
    ...moves,
    { act: "settle", points },
    { act: "end", points },
  ],
});

/** Lin Wei draws and discards the first tile, and 王芳 draws the second. */
export const oneRound = (discarded, drawn) => [
  { act: "draw", seat: 1, tile: discarded },
  { act: "discard", seat: 1, tile: discarded },
  { act: "draw", seat: 0, tile: drawn },
];

export const CLAIM = { act: "win", seat: 0 };
