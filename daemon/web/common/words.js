// The reader's language, and messages in it. They come from the same catalogue as the programs' own.

export const LANGUAGES = { "zh-Hans": "简体中文", "zh-Hant": "繁體中文", en: "English" };

/** @type {import("./types.js").Words} */
export const terms = { messages: [], tiles: {}, statuses: {}, win_by: {}, findings: {}, rules: {} };

/** @type {Map<string, string>} */
let translations = new Map();

/** @param {import("./types.js").Words} words */
export function useWords(words) {
  Object.assign(terms, words);
  translations = new Map(words.messages);
}

/** @param {string} tag */
function offeredLanguage(tag) {
  if (/^en\b/i.test(tag)) return "en";
  if (/^zh\b/i.test(tag)) return /^zh-(Hant|TW|HK|MO)\b/i.test(tag) ? "zh-Hant" : "zh-Hans";
  return undefined;
}

/**
 * Keeps a value, if one is given, and returns what is kept. A browser may forbid storage; then nothing is.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 * @param {string | null} [value]
 */
export function remembered(storage, name, value) {
  try {
    if (typeof value === "string") window[storage].setItem(`jinhua.${name}`, value);
    return window[storage].getItem(`jinhua.${name}`);
  } catch {
    return value;
  }
}

/**
 * This page's address in another language.
 * @param {string} tag
 */
export function addressIn(tag) {
  const address = new URL(location.href);
  address.searchParams.set("lang", tag);
  return address.href;
}

/** Whether the reader came to this page by Back or Forward. */
export const hasComeBack = () => performance.navigation.type === performance.navigation.TYPE_BACK_FORWARD;

/** Sets and returns the page's language: by ?lang=, the page's own, the last one chosen, or the browser's. */
export function chooseLanguage() {
  const query = () => new URLSearchParams(location.search);
  // An address that the reader comes back to may name a language that they have since left.
  const chosen = remembered("localStorage", "language");
  if (hasComeBack() && chosen && query().has("lang")) history.replaceState(history.state, "", addressIn(chosen));

  const asked = query().get("lang");
  const root = document.documentElement;
  const wishes = [asked, root.lang, remembered("localStorage", "language", asked), ...navigator.languages];
  root.lang = wishes.map((tag) => offeredLanguage(tag ?? "")).find(Boolean) ?? "en";
  return root.lang;
}

/**
 * Translates a message, and fills in each %s. The daemon finds the messages to send by this function's name and by
 * `phrase`, so each is one literal in double quotes, with no escapes.
 * @param {string} english
 * @param {(string | number)[]} values
 */
export function say(english, ...values) {
  let next = 0;
  const format = translations.get(english) ?? english;
  return format.replace(/%(?:(\d)\$)?s/g, (_, place) => String(values[place ? place - 1 : next++]));
}

/**
 * Marks a message in a table; whoever shows it calls `say`.
 * @param {string} english
 */
export const phrase = (english) => english;

/** @param {number} points */
export const signed = (points) => (points > 0 ? `+${points}` : String(points));

/**
 * In the reader's time zone.
 * @param {string} instant RFC 3339, in any spelling that a record allows
 */
export function localTime(instant) {
  const date = new Date(instant.replace(" ", "T").toUpperCase());
  return date.toLocaleString(document.documentElement.lang, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}

/**
 * An account tells apart two players of one name.
 * @param {import("./types.js").Party[]} players
 * @param {number} seat
 */
export function playerName(players, seat) {
  const { name, account } = players[seat];
  if (!name) return account;
  return name === players[1 - seat].name ? `${name} (${account})` : name;
}

/**
 * @param {import("./types.js").Header} header
 * @param {string | number} party a seat's number, "seat0", "seat1" or "host"
 */
export function partyName(header, party) {
  if (party === "host") return say("The host");
  return playerName(header.players, Number(String(party).replace("seat", "")));
}

/**
 * Only a referee's own token proves the name. Under the admin token any name can be typed.
 * @param {import("./types.js").SignOff} entry
 */
export const refereeName = ({ referee, referee_token: token }) =>
  token ? referee : say("%s (name entered by the organiser)", referee);
