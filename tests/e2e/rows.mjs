// Turns records back into the rows that a game server would store, for testing `jinhua import`.

/** One row for each hand. `code` gives the server's code for a tile; with `firstDraw` the dealer is dealt 13. */
export function rowsOf(record, { code = (tile) => tile, firstDraw = false } = {}) {
  const { id: game, hands, started, event } = record;
  const players = record.players.map(({ account, name }) => ({ account, name }));
  const rows = [];
  for (const { act, seat, tile, tiles = [], points } of record.log) {
    const row = rows.at(-1);
    if (act === "start") {
      const hand = rows.length + 1;
      rows.push({ game, hand, hands, started, event, players, dealer: seat, wild: code(tile), deals: [], moves: [] });
    } else if (act === "deal") {
      row.deals[seat] = tiles.map(code);
      if (firstDraw && seat === row.dealer) row.moves.push([seat, "draw", row.deals[seat].pop()]);
    } else if (act === "settle") row.points = points;
    else if (act === "dissolve") row.dissolved = true;
    else if (act !== "join" && act !== "end") row.moves.push([seat, act, ...(tile ? [tile, ...tiles].map(code) : [])]);
  }
  return rows;
}
