// What the daemon sends, for the type checker. This file is not served.

/**
 * @typedef {0 | 1} Seat
 * @typedef {[number, number]} Points
 * @typedef {string} Notation tiles such as "123m55z"
 */

/**
 * @typedef {object} Words
 * @property {[string, string][]} messages the English text and its translation
 * @property {Record<string, string>} tiles
 * @property {Record<string, string>} statuses
 * @property {Record<string, string>} win_by
 * @property {Record<string, string>} findings the rule that each breaks
 * @property {Record<string, {title: string, is_pattern: boolean, standard: number, least: number,
 *   most: number}>} rules
 */

/**
 * @typedef {{name: string, account: string}} Party
 * @typedef {{id: string, event?: string, note?: string, started: string, rules?: Record<string, number>,
 *   host: Party, players: [Party, Party]}} Header
 * @typedef {{code: string, message: string, entry?: number, hand?: number, blame?: string}} Finding
 * @typedef {{hand: number, outcome: string, winner?: Seat, by?: string, points: Points, claimed?: Points}} HandResult
 * @typedef {{status: string, signed_by: string, trusted?: boolean, id?: string, digest?: string, header: Header,
 *   points?: Points, claimed?: Points, ending?: string, resigned_by?: Seat,
 *   hands?: HandResult[], findings: Finding[]}} Verdict
 * @typedef {{referee: string, referee_token?: string, reason: string, time: string}} SignOff
 * @typedef {SignOff & {accept?: boolean, exclude?: boolean, points?: Points}} Ruling
 * @typedef {{size: number, treatment: string, counts: boolean, causes?: string[], points?: Points}} Counting
 * @typedef {{conflicts: string[], other_conflicts?: number, rulings: Ruling[], counting?: Counting}} Stored
 *   what a daemon knows of a game besides its record
 */

/**
 * @typedef {{act: string, seat?: Seat, tile?: string, tiles?: string[], points?: Points}} Move
 * @typedef {{kind: string, tiles: Notation}} Meld
 * @typedef {{shape: string, groups: {melded: boolean, tiles: string[], faces: string[]}[]}} Reading
 * @typedef {{reading: Reading, sum: {item: string, doubles: number, points: number}[]}} Win
 * @typedef {{seat: Seat, by: string, points: number, tile?: string}} OpenWin
 * @typedef {{wild?: string, white?: string}} Marks the wildcard, and the white if it may stand for it
 */

/**
 * @typedef {object} Table
 * @property {number} hand
 * @property {Seat} [dealer]
 * @property {string} [wild]
 * @property {string} [white]
 * @property {string} phase
 * @property {Seat} turn
 * @property {number} left playable tiles
 * @property {Points} points those due
 * @property {Points} paid
 * @property {Notation} held0
 * @property {Notation} held1
 * @property {string | null} apart0 the tile just drawn or won on, which is not among the held ones
 * @property {string | null} apart1
 * @property {Meld[]} melds0
 * @property {Meld[]} melds1
 * @property {Notation} discards0
 * @property {Notation} discards1
 */

/**
 * @typedef {object} Step
 * @property {Move} move
 * @property {number} t
 * @property {Partial<Table>} table what the entry changed; everything at the first entry and at each `start`
 * @property {boolean} [unjudged]
 * @property {Notation} [from_wall]
 * @property {{legal: Move[], waits?: Notation}} [fault]
 * @property {string} [next_in_wall]
 * @property {OpenWin} [passed]
 * @property {OpenWin} [forestalled]
 * @property {Win} [win]
 */

/**
 * @typedef {object} Replay
 * @property {Verdict} verdict
 * @property {Points} [paid]
 * @property {Points} [difference]
 * @property {Points} [fines]
 * @property {{party: string, commit: string, secret?: string, matches?: boolean}[]} [secrets]
 * @property {string} [seed]
 * @property {{dice: [number, number], indicator: string, tiles: Notation}[]} [walls]
 * @property {Step[]} steps
 */

export {};
