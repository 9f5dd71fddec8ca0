// A player's side of a signed game of Jinhua mahjong. jinhua.d.ts documents what is exported.
// Users may copy this one file into a page or a mini-game, so it imports nothing. Each section below uses only those
// above it: bytes and keys, signatures, forms, the chain, the winning hand, the seat, and uploading.
/** @import * as Api from "./jinhua.js" */

const FORMAT = "jinhua/1";
const HOST = 2;

export class JinhuaError extends Error {
  /** @param {string} code @param {string} message @param {{cause?: unknown}} [options] */
  constructor(code, message, options) {
    super(message);
    if (options) this.cause = options.cause; // Where supported, Error has this member itself.
    this.name = "JinhuaError";
    this.code = code;
  }
}

/** @param {unknown} condition @param {string} code @param {string} message @returns {asserts condition} */
function demand(condition, code, message) {
  if (!condition) throw new JinhuaError(code, message);
}

// ---- Bytes and keys ----

/** @param {Uint8Array} bytes */
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
/** @param {string} hex */
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
/** @param {string} text with one character for each byte */
const fromBinary = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
/** Mini-games have no TextEncoder. @param {string} text */
const utf8 = (text) => fromBinary(unescape(encodeURIComponent(text)));
/** @param {Uint8Array} first @param {Uint8Array} second */
function concat(first, second) {
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}

/** @type {Api.Primitives} */
const webCrypto = {
  sha256: async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes.slice())),
  sha512: async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-512", bytes.slice())),
  async verify(key, message, signature) {
    const imported = await crypto.subtle.importKey("raw", key.slice(), "Ed25519", false, ["verify"]);
    return crypto.subtle.verify("Ed25519", imported, signature.slice(), message.slice());
  },
  random: (size) => crypto.getRandomValues(new Uint8Array(size)),
};

/** @type {typeof Api.generateKeyPair} */
export const generateKeyPair = async () => crypto.subtle.generateKey("Ed25519", false, ["sign", "verify"]);

/** @type {typeof Api.signerFromKeyPair} */
export const signerFromKeyPair = async ({ publicKey, privateKey }) => ({
  key: toHex(new Uint8Array(await crypto.subtle.exportKey("raw", publicKey))),
  sign: async (message) => new Uint8Array(await crypto.subtle.sign("Ed25519", privateKey, message.slice())),
});

/** @type {typeof Api.signerFromPem} */
export const signerFromPem = async (pem) => {
  const body = /-----BEGIN PRIVATE KEY-----([\w+/=\s]+)-----END PRIVATE KEY-----/.exec(pem)?.[1];
  demand(body, "malformed", "expected a private key in PEM, as jinhua keygen writes it");
  const privateKey = await crypto.subtle.importKey("pkcs8", fromBinary(atob(body)), "Ed25519", true, ["sign"]);
  const { kty, crv, x } = await crypto.subtle.exportKey("jwk", privateKey);
  const publicKey = await crypto.subtle.importKey("jwk", { kty, crv, x }, "Ed25519", true, ["verify"]);
  return signerFromKeyPair({ publicKey, privateKey });
};

// ---- Signatures ----
//
// RFC 8032 lets a verifier require either sB = R + hA, as the daemon's OpenSSL and WebCrypto do, or only 8 times each
// side, as noble does. The second also passes when R + hA has a part of small order, so a host could make a record
// that its players accept and the daemon calls unauthentic. Multiplying by the base point's order leaves that part.

/** @typedef {[x: bigint, y: bigint, z: bigint]} Point in projective coordinates */

const PRIME = (1n << 255n) - 19n;
const ORDER = (1n << 252n) + 27742317777372353535851937790883648493n;
const CURVE_D = 37095705934669439343138083508754565189542113879843219016388785533085940283555n;
/** @type {Point} */
const NEUTRAL = [0n, 1n, 1n];

/** @param {Uint8Array} bytes */
const littleEndian = (bytes) => bytes.reduceRight((number, byte) => (number << 8n) | BigInt(byte), 0n);
/** @param {bigint} number */
const reduced = (number) => ((number % PRIME) + PRIME) % PRIME;
/** @param {Point} point */
const isNeutral = ([x, y, z]) => x === 0n && y === z;

/**
 * Combines `count` copies of a value by doubling: 5, or 101 in binary, is ((v + v) + (v + v)) + v.
 * @template T
 * @param {T} value @param {bigint} count @param {(a: T, b: T) => T} combine @param {T} none
 */
function repeated(value, count, combine, none) {
  let result = none;
  for (const bit of count.toString(2)) {
    result = combine(result, result);
    if (bit === "1") result = combine(result, value);
  }
  return result;
}

/** @param {Point} first @param {Point} second @returns {Point} */
function addPoints([x1, y1, z1], [x2, y2, z2]) {
  const [xx, yy, zz] = [(x1 * x2) % PRIME, (y1 * y2) % PRIME, (z1 * z2) % PRIME];
  const twist = (CURVE_D * xx * yy) % PRIME;
  const [less, more] = [(zz * zz - twist) % PRIME, (zz * zz + twist) % PRIME];
  return [reduced(zz * less * (x1 * y2 + y1 * x2)), reduced(zz * more * (xx + yy)), reduced(less * more)];
}

/** @param {bigint} base @param {bigint} exponent */
const power = (base, exponent) => repeated(base, exponent, (a, b) => (a * b) % PRIME, 1n);
/** @param {Point} point @param {bigint} count */
const multiple = (point, count) => repeated(point, count, addPoints, NEUTRAL);

/** RFC 8032, section 5.1.3. @param {Uint8Array} bytes @returns {Point | undefined} */
function decodePoint(bytes) {
  const [y, sign] = [BigInt.asUintN(255, littleEndian(bytes)), BigInt(bytes[31] >> 7)];
  const square = reduced((y * y - 1n) * power(reduced(CURVE_D * y * y + 1n), PRIME - 2n));
  let x = power(square, (PRIME + 3n) / 8n);
  if (reduced(x * x) !== square) x = reduced(x * power(2n, (PRIME - 1n) / 4n));
  if (y >= PRIME || reduced(x * x) !== square || (x === 0n && sign === 1n)) return undefined;
  return [x % 2n === sign ? x : PRIME - x, y, 1n];
}

/** @param {Uint8Array} key @param {Uint8Array} message @param {Uint8Array} r @param {Api.Primitives} primitives */
async function hasNoSmallPart(key, message, r, primitives) {
  const [keyPoint, rPoint] = [decodePoint(key), decodePoint(r)];
  if (!keyPoint || !rPoint) return false;
  const [ofKey, ofR] = [multiple(keyPoint, ORDER), multiple(rPoint, ORDER)];
  if (isNeutral(ofKey)) return isNeutral(ofR);
  const h = littleEndian(await primitives.sha512(concat(concat(r, key), message))) % ORDER;
  return isNeutral(addPoints(ofR, multiple(ofKey, h % 8n)));
}

// The base point's signature of the empty message, with the point of order 2 added to its R.
const BASE_POINT = fromHex(`58${"66".repeat(31)}`);
const TWISTED_SIGNATURE = fromHex(
  "9599999999999999999999999999999999999999999999999999999999999999" +
    "cb88090fe116309da75e53b628dfe8dc7ba29364f7510b2fbd7888bc0987c501",
);
/** The arithmetic above takes milliseconds, so only the verifiers that need it get it. */
const ignoresSmallParts = new WeakMap();

/**
 * Accepts what the daemon accepts, whichever equation `primitives.verify` uses.
 * @param {Uint8Array} key @param {Uint8Array} message @param {Uint8Array} signature @param {Api.Primitives} primitives
 */
async function isSignature(key, message, signature, primitives) {
  if (littleEndian(signature.subarray(32)) >= ORDER) return false;
  if (!(await primitives.verify(key, message, signature))) return false;
  if (!ignoresSmallParts.has(primitives.verify))
    ignoresSmallParts.set(primitives.verify, await primitives.verify(BASE_POINT, new Uint8Array(), TWISTED_SIGNATURE));
  if (!ignoresSmallParts.get(primitives.verify)) return true;
  return hasNoSmallPart(key, message, signature.subarray(0, 32), primitives);
}

// ---- Forms. Nothing is chained unless it has its form, so that one line can stand for only one entry. ----

/** @typedef {(value: any) => boolean} Form */

/** @param {RegExp} pattern @returns {Form} */
const matching = (pattern) => (value) => typeof value === "string" && pattern.test(value);
/** @param {number} size @returns {Form} */
const hex = (size) => (value) => matching(/^[0-9a-f]*$/i)(value) && value.length === 2 * size;
/** @param {number} least @param {number} [most] @returns {Form} */
const integer = (least, most = Infinity) => (value) => Number.isSafeInteger(value) && value >= least && value <= most;
/** @param {Form} form @returns {Form} */
const optional = (form) => (value) => value === undefined || value === null || form(value);
/** @param {Form} form @param {number} least @param {number} most @returns {Form} */
const list = (form, least, most) => (value) =>
  Array.isArray(value) && value.length >= least && value.length <= most && value.every(form);
/** @param {Record<string, Form>} forms @returns {Form} */
const object = (forms) => (value) =>
  typeof value === "object" && value !== null &&
  Object.keys(value).every((member) => Object.keys(forms).includes(member)) &&
  Object.entries(forms).every(([member, form]) => form(value[member]));

/** @param {string} character */
function isTextCharacter(character) {
  const isLoneSurrogate = character.length === 1 && character >= "\ud800" && character <= "\udfff";
  return character >= " " && character !== "\x7f" && !isLoneSurrogate;
}
/** @type {Form} */
const text = (value) => typeof value === "string" && [...value].every(isTextCharacter) && utf8(value).length <= 256;
/** @type {Form} */
const someText = (value) => text(value) && value !== "";

// With the sign bit cleared: the points of small order, and a y of 2^255-19 or more. Anyone can sign for these.
const WEAK_KEY = new RegExp(
  "^(0[01]0{62}|(e[c-f]|f.)f{60}7f|c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a|" +
    "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05)$",
);
/** @type {Form} */
const key = (value) => hex(32)(value) && !WEAK_KEY.test(toHex(fromHex(value).map((b, i) => (i < 31 ? b : b & 0x7f))));

const isHeader = object({
  format: (value) => value === FORMAT,
  id: someText,
  event: optional(text),
  started: matching(/^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(\.\d{1,9})?([Zz]|[+-]\d\d:\d\d)$/),
  note: optional(text),
  hands: integer(1, 256),
  rules: optional((rules) =>
    Object.entries(rules).every(([rule, value]) => /^[a-z_]+$/.test(rule) && optional(integer(0))(value))),
  host: object({ name: text, key, commit: hex(32) }),
  players: list(object({ name: text, key, commit: hex(32), account: someText }), 2, 2),
});

const seat = integer(0, 1);
const tile = matching(/^([1-9][mps]|[1-7]z)$/);
const points = list(integer(-Infinity), 2, 2);
const absent = optional(() => false);

/** Each act's members in line order, and the one that a salt may hide. */
const ACTS = new Map(Object.entries(
  /** @type {Record<string, {members: Record<string, Form>, byHost?: boolean, hides?: string}>} */ ({
    join: { members: { seat, secret: hex(32) } },
    start: { members: { seat, tile }, byHost: true },
    deal: { members: { seat, tiles: list(tile, 13, 14) }, byHost: true, hides: "tiles" },
    draw: { members: { seat, tile }, byHost: true, hides: "tile" },
    discard: { members: { seat, tile } },
    timeout: { members: { seat, tile }, byHost: true },
    chow: { members: { seat, tile, tiles: list(tile, 2, 2) } },
    pong: { members: { seat, tile } },
    kong: { members: { seat, tile }, hides: "tile" },
    win: { members: { seat } },
    dissolve: { members: { seat } },
    resign: { members: { seat } },
    abort: { members: {}, byHost: true },
    settle: { members: { points }, byHost: true },
    end: { members: { points, secret: hex(32) }, byHost: true },
  }),
));

/** @param {Api.Entry} entry */
function checkedAct(entry) {
  const act = ACTS.get(entry?.act);
  demand(act, "malformed", "an entry has no known act");
  const open = { ...act.members, salt: act.hides ? optional(hex(16)) : absent, seal: absent };
  const members = act.hides && entry.seal ? { seat, salt: absent, seal: hex(32) } : open;
  const isEntry = object({ ...members, act: text, t: optional(integer(0)), sig: optional(hex(64)) });
  demand(isEntry(entry), "malformed", `a ${entry.act} entry does not have the members of its act`);
  return act;
}

// ---- The chain ----

/** @param {Api.Header} header */
function headerText(header) {
  demand(isHeader(header), "malformed", `the header is not that of a signed ${FORMAT} record`);
  const { id, event, started, note, hands, rules, host, players } = header;
  const keys = new Set([host, ...players].map((party) => party.key.toLowerCase()));
  demand(keys.size === 3 && players[0].account !== players[1].account, "malformed", "a key or an account is repeated");
  const given = Object.keys(rules ?? {}).filter((rule) => Number.isInteger(rules?.[rule])).sort();
  /** @param {Api.Party} party */
  const words = (party) => `${party.key.toLowerCase()} ${party.commit.toLowerCase()} ${party.name}`;
  return [
    `${FORMAT}\nid ${id}\nevent ${event ?? ""}\nstarted ${started}\nnote ${note ?? ""}\nhands ${hands}\n`,
    `rules ${given.map((rule) => `${rule}=${rules?.[rule]}`).join(" ")}\nhost ${words(host)}\n`,
    ...players.map((player) => `player ${words(player)}\naccount ${player.account}\n`),
    "log\n",
  ].join("");
}

/** @param {Api.Entry} entry @param {Api.Primitives} primitives */
async function entryLine(entry, primitives) {
  const { members, hides } = checkedAct(entry);
  const words = [entry.t ?? 0, entry.act];
  for (const member of Object.keys(members)) {
    const value = entry[/** @type {keyof Api.Entry} */ (member)];
    const word = (Array.isArray(value) ? value.join(member === "points" ? " " : "") : String(value)).toLowerCase();
    if (member !== hides || !(entry.seal || entry.salt)) words.push(word);
    else if (entry.seal) words.push(entry.seal.toLowerCase());
    else words.push(toHex(await primitives.sha256(utf8(`${entry.salt?.toLowerCase()} ${word}`))));
  }
  return words.join(" ");
}

/** @param {Api.Header} header @param {Api.Primitives} primitives */
const firstLink = (header, primitives) => primitives.sha256(utf8(headerText(header)));

/** @param {Uint8Array} link @param {Api.Entry} entry @param {Api.Primitives} primitives */
const nextLink = async (link, entry, primitives) =>
  primitives.sha256(concat(link, utf8(await entryLine(entry, primitives))));

/** @param {Uint8Array} link */
const signedBytes = (link) => concat(utf8(FORMAT), link);

/**
 * Chains entries after a link, checks each signature, and requires one on each author's last entry.
 * @param {Api.Header} header @param {Uint8Array} link @param {Api.Entry[]} entries @param {Api.Primitives} primitives
 */
async function chain(header, link, entries, primitives) {
  const keys = [...header.players, header.host].map((party) => fromHex(party.key));
  const awaitsSignature = keys.map(() => false);
  let isSound = true;
  for (const entry of entries) {
    link = await nextLink(link, entry, primitives);
    const author = ACTS.get(entry.act)?.byHost ? HOST : Number(entry.seat);
    awaitsSignature[author] = !entry.sig;
    if (entry.sig && isSound)
      isSound = await isSignature(keys[author], signedBytes(link), fromHex(entry.sig), primitives);
  }
  demand(!awaitsSignature.includes(true), "missing_signature", "an author's last entry is not signed");
  demand(isSound, "bad_signature", "the signature on an entry is not its author's");
  return link;
}

/** @type {typeof Api.checkSignatures} */
export const checkSignatures = async (record, replacements) => {
  const primitives = { ...webCrypto, ...replacements };
  demand(Array.isArray(record?.log), "malformed", "the record has no log");
  const { log, ...header } = record;
  return toHex(await chain(header, await firstLink(header, primitives), log, primitives));
};

/** A seat makes these in or out of turn, and in or between hands. @param {{act: string}} move */
const isEnding = (move) => move?.act === "dissolve" || move?.act === "resign";

/** @param {readonly Api.Entry[]} log @param {(entry: Api.Entry) => boolean} test @param {number} [before] */
function lastIndex(log, test, before = log.length) {
  let index = before - 1;
  while (index >= 0 && !test(log[index])) index--;
  return index;
}

/** The last entry that has a place in the order of play. @param {readonly Api.Entry[]} log */
const lastInFrame = (log) => log[lastIndex(log, (entry) => !isEnding(entry))];

/** Both joins, then hands from `start` to `settle`, then `end`. @param {Api.Entry} entry @param {Api.Entry} [last] */
function mayFollow(entry, last) {
  if (!last || (last.act === "join" && last.seat === 0)) return entry.act === "join" && entry.seat === (last ? 1 : 0);
  if (isEnding(entry)) return last.act !== "end";
  const isBetweenHands = last.act === "join" || last.act === "settle";
  return last.act !== "end" && entry.act !== "join" && isBetweenHands === ["start", "end"].includes(entry.act);
}

// ---- The winning hand ----
//
// The host opens the seals of the winner's deal and draws. Those tiles and the winner's claims, less its discards, are
// the winning hand, so a seat can check what it is shown without knowing the rules.

/**
 * The tiles that came to the winner, those that it threw, and the last that it drew or claimed.
 * @param {Api.Entry[]} hand the entries between `start` and `settle`, with the winner's opened @param {number} winner
 */
function tally(hand, winner) {
  /** @type {{taken: unknown[], thrown: unknown[], last?: string}} */
  const tiles = { taken: [], thrown: [] };
  /** The loser's tile that may be claimed now. @type {string | undefined} */
  let offered;
  for (const { act, seat, tile, tiles: dealt, salt } of hand.filter((entry) => entry.act !== "dissolve")) {
    const isDiscard = act === "discard" || act === "timeout";
    const gained = act === "draw" ? tile : offered;
    offered = undefined;
    if (seat !== winner && act !== "resign") offered = isDiscard || (act === "kong" && !salt) ? tile : undefined;
    else if (act === "deal") tiles.taken.push(...(dealt ?? []));
    else if (isDiscard) tiles.thrown.push(tile);
    else if (gained) {
      tiles.taken.push(gained);
      tiles.last = gained;
    }
  }
  return tiles;
}

const isReveal = (/** @type {any} */ value) =>
  list((group) => list(tile, 1, 14)(group?.tiles) && list(tile, 1, 14)(group.faces), 1, 7)(value.reading?.groups) &&
  list((line) => integer(1)(line?.points), 1, 64)(value.sum) && Array.isArray(value.opened);

/**
 * Requires that a reveal shows the tiles and the payment that the log holds for the last settled hand.
 * @param {Api.Reveal} reveal @param {readonly Api.Entry[]} log @param {Api.Primitives} primitives
 */
async function checkReveal(reveal, log, primitives) {
  /** @param {unknown} condition */
  const requires = (condition) =>
    demand(condition, "wrong_reveal", "the winning hand that the host shows is not the one that it sealed and paid");
  const settle = lastIndex(log, ({ act }) => act === "settle");
  const start = lastIndex(log, ({ act }) => act === "start", settle);
  requires(settle >= 0 && isReveal(reveal) && seat(reveal.winner));
  requires(reveal.hand === log.filter(({ act }) => act === "settle").length);
  requires(reveal.sum[reveal.sum.length - 1].points === log[settle].points?.[reveal.winner]);

  const [hand, opened] = [log.slice(start + 1, settle), [...reveal.opened]];
  for (const [index, logged] of hand.entries()) {
    if (logged.seat !== reveal.winner || !["deal", "draw"].includes(logged.act)) continue;
    const entry = (hand[index] = /** @type {Api.Entry} */ (opened.shift()));
    requires(entry && !entry.seal);
    requires((await entryLine(entry, primitives).catch(() => "")) === (await entryLine(logged, primitives)));
  }
  const { taken, thrown, last } = tally(hand, reveal.winner);
  const [{ groups }, wild] = [reveal.reading, log[start].tile];
  requires(!opened.length && reveal.tile === last);
  requires(`${taken.sort()}` === `${thrown.concat(...groups.map((group) => group.tiles)).sort()}`);
  for (const { tiles, faces } of groups) {
    requires(tiles.length === faces.length);
    requires(tiles.every((it, i) => it === faces[i] || it === wild || (it === "5z" && faces[i] === wild)));
  }
}

// ---- The seat ----

/** @param {Api.Move} move */
const moveName = ({ act, tile, tiles }) => [act, tile, ...[...(tiles ?? [])].sort()].join(" ");

/**
 * What a seat keeps to itself, so that logging it never gives its secret away. iOS 14 has no private members.
 * @typedef {{settings: Api.SeatSettings, primitives: Api.Primitives, secret: string, head: Uint8Array,
 *   queue: Promise<unknown>}} Privates
 * @type {WeakMap<Seat, Privates>}
 */
const privates = new WeakMap();
/** @param {Seat} owner */
const own = (owner) => /** @type {Privates} */ (privates.get(owner));

/** @implements {Api.Seat} */
export class Seat {
  /** @param {Api.SeatSettings} settings @param {Api.Primitives} primitives @param {Record<string, string>} drawn */
  constructor(settings, primitives, { secret, commit }) {
    privates.set(this, { settings, primitives, secret, head: new Uint8Array(), queue: Promise.resolve() });
    /** @type {Api.Header | undefined} */ this.header = undefined;
    /** @type {number | undefined} */ this.number = undefined;
    /** @type {Api.Entry[]} */ this.log = [];
    /** @type {Api.Move[]} */ this.legal = [];
    /** @type {Api.View | undefined} */ this.view = undefined;
    /** @type {Api.Refusal | undefined} */ this.refused = undefined;
    /** @type {Api.Reveal | undefined} */ this.reveal = undefined;
    /** @type {Api.GameRecord | undefined} */ this.record = undefined;
    this.offer = { name: settings.name, account: settings.account, key: settings.signer.key.toLowerCase(), commit };
  }

  /** @param {Api.SeatSettings} settings */
  static async create(settings) {
    demand(key(settings.signer?.key), "malformed", "signer.key must be an Ed25519 public key in hex");
    demand(text(settings.name) && someText(settings.account), "malformed", "name and account must be short strings");
    const primitives = { ...webCrypto, ...settings.primitives };
    const secret = await primitives.random(32);
    return new Seat(settings, primitives, { secret: toHex(secret), commit: toHex(await primitives.sha256(secret)) });
  }

  /** @param {Api.HostMessage} message */
  receive(message) {
    return this._inTurn(() => this._take(message));
  }

  /** @param {Api.Move} move */
  play(move) {
    const at = this.log.length;
    return this._inTurn(() => this._sign(move, at));
  }

  dissolve() {
    return this.play({ act: "dissolve" });
  }

  resign() {
    return this.play({ act: "resign" });
  }

  /** @returns {Api.SeatMessage} */
  sync() {
    return { type: "sync", at: this.log.length };
  }

  /**
   * Hashing is asynchronous, so calls would otherwise overtake each other.
   * @template T
   * @param {() => Promise<T>} work
   */
  _inTurn(work) {
    const result = own(this).queue.then(work);
    own(this).queue = result.catch(() => {});
    return result;
  }

  /** @param {Api.HostMessage} message */
  async _take(message) {
    const { from, entries, legal } = message ?? {};
    demand(integer(0)(from) && Array.isArray(entries) && Array.isArray(legal), "malformed", "not a host's message");
    // A client that picks among the listed moves must never be led to give up the game.
    demand(!legal.some(isEnding), "malformed", "the host lists an ending among the seat's moves");
    const header = this.header ?? message.header;
    if (!header || from > this.log.length) return this.sync();
    const start = this.header ? own(this).head : await firstLink(header, own(this).primitives);
    const number = this.number ?? this._findOwnSeat(header);
    // Under two headers, the host could learn the secret from one and choose its own for the other.
    const isSameHeader = !message.header || headerText(message.header) === headerText(header);
    demand(isSameHeader, "second_header", "the host sent a second, different header");
    await this._checkRepeated(from, entries);
    const fresh = entries.slice(this.log.length - from);
    const head = await chain(header, start, fresh, own(this).primitives);
    this._checkFresh(header, number, fresh);

    Object.assign(this, { header, number });
    own(this).head = head;
    for (const entry of fresh) this.log.push(entry);
    if (from + entries.length < this.log.length) return undefined;
    Object.assign(this, { legal, view: message.view, refused: message.refused });
    if (message.reveal || fresh.some(({ act }) => act === "settle")) await this._takeReveal(message.reveal);
    if (message.record && !this.record) await this._takeRecord(message.record);
    return undefined;
  }

  /** @param {Api.Header} header */
  _findOwnSeat({ host, players }) {
    const hostKey = own(this).settings.hostKey ?? host.key;
    demand(host.key.toLowerCase() === hostKey.toLowerCase(), "wrong_header", "the header names another host");
    const { key, account } = this.offer;
    const number = players.findIndex((player) => player.key.toLowerCase() === key && player.account === account);
    demand(number >= 0, "wrong_header", "the header has no seat with this key and account");
    return number;
  }

  /** @param {number} from @param {Api.Entry[]} entries */
  async _checkRepeated(from, entries) {
    for (let index = from; index < Math.min(this.log.length, from + entries.length); index++) {
      const [sent, kept] = [entries[index - from], this.log[index]];
      const isSame = (await entryLine(sent, own(this).primitives)) === (await entryLine(kept, own(this).primitives));
      demand(isSame, "second_history", `the host sent two different entries as entry ${index}`);
    }
  }

  /** @param {Api.Header} header @param {number} number @param {Api.Entry[]} fresh */
  _checkFresh(header, number, fresh) {
    let last = lastInFrame(this.log);
    fresh.forEach((entry, i) => {
      const index = this.log.length + i;
      demand(mayFollow(entry, last), "malformed", `entry ${index} is out of its place`);
      if (!isEnding(entry)) last = entry;
      demand(!entry.seal || entry.seat !== number, "sealed", `entry ${index} seals the seat's own tiles`);
    });
    const hasJoined = this.log.length + fresh.length > number;
    const hasSecret = header.players[number].commit.toLowerCase() === this.offer.commit;
    demand(hasJoined || hasSecret, "wrong_header", "the header commits to a secret that this seat does not have");
  }

  /** @param {Api.Reveal} [reveal] */
  async _takeReveal(reveal) {
    this.reveal = undefined;
    if (reveal) await checkReveal(reveal, this.log, own(this).primitives);
    this.reveal = reveal;
  }

  /** @param {Api.GameRecord} record */
  async _takeRecord(record) {
    const isOwn = (await checkSignatures(record, own(this).primitives)) === toHex(own(this).head);
    const isWhole = record.log[record.log.length - 1]?.act === "end" && !record.log.some((entry) => entry.seal);
    demand(isOwn && isWhole, "wrong_record", "the host's record is not the whole signed game that this seat played");
    this.record = record;
  }

  /** @param {Api.Move} wanted @param {number} at @returns {Promise<Api.SeatMessage>} */
  async _sign(wanted, at) {
    demand(at === this.log.length, "stale", "the game has moved on");
    /** @type {Api.Move | undefined} */
    const move = isEnding(wanted) ? { act: wanted.act } : this.legal.find((it) => moveName(it) === moveName(wanted));
    demand(move && this.header, "not_legal", "the move is not one that the host lists for this seat now");
    if (move.act === "pass") return { type: "pass", at };
    /** @type {Api.Entry} */
    const entry = {
      act: move.act,
      seat: this.number,
      ...(move.tile && { tile: move.tile }),
      ...(move.tiles && { tiles: move.tiles }),
      ...(move.act === "join" && { secret: own(this).secret }),
      ...(move.concealed && { salt: toHex(await own(this).primitives.random(16)) }),
      t: Math.max(0, Date.now() - Date.parse(this.header.started)) || 0,
    };
    const isOwn = !checkedAct(entry).byHost && mayFollow(entry, lastInFrame(this.log));
    demand(isOwn, "not_legal", "no seat could make this move here");
    const link = await nextLink(own(this).head, entry, own(this).primitives);
    const sig = toHex(await own(this).settings.signer.sign(signedBytes(link)));
    return { type: "move", at, entry: { ...entry, sig } };
  }
}

// ---- Uploading ----

/** @param {string} json */
const gzipped = (json) =>
  // Only where supported: see `upload`.
  new Response(new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();

/** @param {number} status @param {string} body @returns {Api.UploadResult} */
function uploadResult(status, body) {
  let answer;
  try {
    answer = JSON.parse(body);
  } catch (cause) {
    throw new JinhuaError("not_stored", `the server answered ${status}, and not as a daemon does`, { cause });
  }
  const result = answer?.results?.[0];
  const cause = result?.reason ?? result?.verdict?.status ?? answer?.detail ?? status;
  demand(["new", "duplicate"].includes(result?.stored), "not_stored", `the daemon did not store the game: ${cause}`);
  return result;
}

/**
 * iOS 15 has no AbortSignal.timeout, and a mini-game has no AbortController and a `fetch` that takes no signal.
 * @template T
 * @param {number} ms @param {(signal?: AbortSignal) => Promise<T>} work @returns {Promise<T>}
 */
function withTimeout(ms, work) {
  const controller = globalThis.AbortController && new AbortController();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(`no answer in ${ms} ms`));
      controller?.abort();
    }, ms);
    work(controller?.signal).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** @type {typeof Api.upload} */
export const upload = async (server, record, settings = {}) => {
  const { token, attempts = 6, pauseMs = 500, timeoutMs = 30000, fetch = globalThis.fetch } = settings;
  const { gzip = "CompressionStream" in globalThis } = settings;
  const url = `${server.replace(/\/+$/, "")}/v1/games`;
  const body = gzip ? await gzipped(JSON.stringify(record)) : JSON.stringify(record);
  const headers = {
    "Content-Type": "application/json",
    ...(gzip && { "Content-Encoding": "gzip" }),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  for (let attempt = 1; ; attempt++) {
    // The spread keeps clients that lost the daemon together from all coming back together.
    let pause = pauseMs * 2 ** (attempt - 1) * (0.5 + Math.random());
    try {
      const { response, answer } = await withTimeout(timeoutMs, async (signal) => {
        const response = await fetch(url, { method: "POST", headers, body, signal });
        return { response, answer: await response.text() };
      });
      const { status } = response;
      if (status < 500 && status !== 408 && status !== 429) return uploadResult(status, answer);
      pause = 1000 * Math.min(Number(response.headers.get("Retry-After")), 60) || pause;
      throw new Error(`the daemon answered ${status}`);
    } catch (cause) {
      if (cause instanceof JinhuaError) throw cause;
      if (attempt >= attempts) throw new JinhuaError("unreachable", `cannot upload to ${url}: ${cause}`, { cause });
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
};
