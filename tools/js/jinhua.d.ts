/** Bytes as hex digits. */
export type Hex = string;
/** "1m" to "9m", "1p" to "9p", "1s" to "9s", "1z" to "7z". */
export type Tile = string;
export type Points = [number, number];

export interface Party {
  name: string;
  key: Hex;
  commit: Hex;
}

/** What a seat gives the host before a game. */
export interface Offer extends Party {
  account: string;
}

export interface Header {
  format: "jinhua/1";
  id: string;
  event?: string;
  started: string;
  note?: string;
  hands: number;
  rules?: Record<string, number>;
  host: Party;
  players: [Offer, Offer];
}

/** An entry of the log. Where the opponent's tiles are hidden, it has `seal` in place of them. */
export interface Entry {
  act: string;
  seat?: number;
  tile?: Tile;
  tiles?: Tile[];
  points?: Points;
  secret?: Hex;
  salt?: Hex;
  seal?: Hex;
  t?: number;
  sig?: Hex;
}

export interface GameRecord extends Header {
  log: Entry[];
}

/** Something that a seat may do. */
export interface Move {
  act: "join" | "discard" | "chow" | "pong" | "kong" | "win" | "pass" | "dissolve" | "resign";
  seat?: number;
  tile?: Tile;
  tiles?: Tile[];
  concealed?: boolean;
}

export interface Meld {
  kind: "chow" | "pong" | "open_kong" | "added_kong" | "concealed_kong";
  /** Absent from the opponent's concealed kong. */
  tiles?: Tile[];
}

/** The table as the host shows it to one seat. The members from `hand` to `seats` are there while it is "playing". */
export interface View {
  state: "joining" | "playing" | "paused" | "ended" | "abandoned";
  points: Points;
  waiting_for?: number;
  ms_left?: number;
  hand?: number;
  dealer?: number;
  wild?: Tile;
  tiles_left?: number;
  drawn?: Tile;
  offered?: Tile;
  seats?: { held_count: number; held?: Tile[]; melds: Meld[]; discards: Tile[] }[];
  /** The ways in which this seat may end the game now. */
  endings?: ("dissolve" | "resign")[];
  /** The seat whose offer to dissolve stands. */
  dissolve_offered_by?: number;
  ending?: "dissolved" | "resigned";
  resigned_by?: number;
  last_hand?: {
    hand: number;
    dealer: number;
    wild: Tile;
    outcome: "win" | "draw" | "abort" | "dissolve" | "resign";
    points: Points;
    winner?: number;
    by?: "self_draw" | "discard" | "robbed_kong";
    patterns?: Record<string, number>;
    doubles?: number;
  };
}

/** A winning hand, for a settlement screen. */
export interface Reveal {
  hand: number;
  winner: number;
  /** The winning tile; absent from a heavenly win. */
  tile?: Tile;
  reading: {
    shape: "standard" | "pairs" | "unrelated" | "loose";
    /** `tiles` are the physical tiles, and `faces` what they stand for. */
    groups: { kind: "run" | "pung" | "kong" | "pair" | "singles"; melded: boolean; tiles: Tile[]; faces: Tile[] }[];
  };
  /** The payment step by step, each with the running total. */
  sum: { item: string; doubles: number; points: number }[];
  /** The winner's deal and draws in that hand, with their salts. */
  opened: Entry[];
}

export interface Refusal {
  code: string;
  reason: string;
}

export interface HostMessage {
  from: number;
  header?: Header;
  entries: Entry[];
  legal: Move[];
  view: View;
  refused?: Refusal;
  reveal?: Reveal;
  record?: GameRecord;
}

export interface SeatMessage {
  type: "move" | "pass" | "sync";
  at: number;
  entry?: Entry;
}

/** An Ed25519 private key. */
export interface Signer {
  key: Hex;
  sign(message: Uint8Array): Uint8Array | Promise<Uint8Array>;
}

/** The rest of the cryptography. Each defaults to WebCrypto's; `random` must be unpredictable. */
export interface Primitives {
  sha256(bytes: Uint8Array): Uint8Array | Promise<Uint8Array>;
  /** Used only to check a signature by a key that has a part of small order, which no honest party makes. */
  sha512(bytes: Uint8Array): Uint8Array | Promise<Uint8Array>;
  /** Ed25519, with or without the cofactor: either way the seat accepts just what the daemon does. */
  verify(key: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean | Promise<boolean>;
  random(size: number): Uint8Array | Promise<Uint8Array>;
}

export interface SeatSettings {
  signer: Signer;
  name: string;
  account: string;
  /** The only host to play with. By default, any. */
  hostKey?: Hex;
  primitives?: Partial<Primitives>;
}

export interface UploadSettings {
  /** The daemon's upload token, if it asks for one. */
  token?: string;
  /** 6 by default. */
  attempts?: number;
  /** The first pause between attempts, which then doubles; 500 by default. Retry-After overrules it. */
  pauseMs?: number;
  /** How long one attempt may take; 30,000 by default. */
  timeoutMs?: number;
  /** False sends plain JSON, which is the default on a platform with no CompressionStream. */
  gzip?: boolean;
  fetch?: typeof fetch;
}

export interface UploadResult {
  stored: "new" | "duplicate";
  verdict: {
    status: "verified" | "vouched" | "flagged";
    /** "host" means that the moves and the shuffle are the host's word. */
    signed_by: "all" | "host";
    digest: Hex;
    points: Points;
    findings: object[];
  };
  receipt: string;
}

export class JinhuaError extends Error {
  constructor(code: string, message: string, options?: { cause?: unknown });
  /** One of the codes in the package's README. */
  code: string;
}

/** A new WebCrypto key pair whose private key cannot be read out. IndexedDB can store it as it is. */
export function generateKeyPair(): Promise<CryptoKeyPair>;
export function signerFromKeyPair(pair: CryptoKeyPair): Promise<Signer>;
/** From the text of a key file, as `jinhua keygen` writes it. */
export function signerFromPem(pem: string): Promise<Signer>;

/** Checks a record's chain and signatures, but not its play, and gives its digest. */
export function checkSignatures(record: GameRecord, primitives?: Partial<Primitives>): Promise<Hex>;

/** One player's side of one game. Calls take effect in the order in which they are made. */
export class Seat {
  private constructor();
  /** A seat with a new secret. After a restart, make one as before and send its `sync()`. */
  static create(settings: SeatSettings): Promise<Seat>;

  readonly offer: Offer;
  /** These two are set by the first message. */
  readonly header: Header | undefined;
  readonly number: number | undefined;
  /** The game so far, with the opponent's tiles sealed. With the header, it proves what the host signed. */
  readonly log: readonly Entry[];
  /** These three are what the host said in its latest message. */
  readonly legal: readonly Move[];
  readonly view: View | undefined;
  readonly refused: Refusal | undefined;
  /** The last settled hand, if it was won. Its tiles and its total have been checked against the log. */
  readonly reveal: Reveal | undefined;
  /** The whole record, once the game has ended and it has been checked against the seat's own chain. */
  readonly record: GameRecord | undefined;

  /**
   * Chains and checks a message; repeated and late ones are harmless. If an earlier one was lost, gives a message to
   * send the host. Rejects one that is forged or broken.
   */
  receive(message: HostMessage): Promise<SeatMessage | undefined>;
  /** Signs one of the `legal` moves, and gives the message to send. Rejects as "stale" if the game moves on first. */
  play(move: Move): Promise<SeatMessage>;
  /**
   * Offers to dissolve the game, or agrees if the log's last entry is the opponent's offer. Any other entry makes an
   * offer lapse. Like `resign`, it may be called out of turn, and gives the message to send.
   */
  dissolve(): Promise<SeatMessage>;
  /** Gives up the game. */
  resign(): Promise<SeatMessage>;
  /** A message that asks for all that the seat lacks. Send it on each new connection. */
  sync(): SeatMessage;
}

/** Sends a record to a daemon, gzipped, and tries again while the daemon is away or busy. Safe to repeat. */
export function upload(server: string, record: GameRecord, settings?: UploadSettings): Promise<UploadResult>;
