// Finds the messages that the sources mark for translation, and the entries of the catalogue.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { root } from "./harness.mjs";

const TOKEN = /\/\*[^]*?\*\/|\/\/.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|\S/g;
const ESCAPES = { n: "\n", t: "\t", r: "\r" };

/** The paths from the root of a folder's own files: not what is hidden, built or installed. */
export function filesUnder(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !/^(\.|build$|node_modules$)/.test(name))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name)));
}

export const readSource = (file) => readFileSync(join(root, file), "utf8");

const unquote = (literal) => literal.slice(1, -1).replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter);

/** C as words and signs; neighbouring string literals become one `{ text }`, as they do for the compiler. */
function tokenize(source) {
  const tokens = [];
  for (const [token] of source.replaceAll("\\\n", "").matchAll(TOKEN)) {
    if (token.startsWith("/*") || token.startsWith("//")) continue;
    if (!token.startsWith('"')) tokens.push(token);
    else if (typeof tokens.at(-1) === "object") tokens.at(-1).text += unquote(token);
    else tokens.push({ text: unquote(token) });
  }
  return tokens;
}

/** The arguments in the parentheses that open at `open`, each without what it nests in further calls. */
function argumentsAt(tokens, open) {
  const list = [[]];
  const hidden = [];
  for (let i = open + 1; i < tokens.length; i++) {
    const token = tokens[i];
    if (token === "(" || token === "{") hidden.push(token === "{" || /^\w+$/.test(tokens[i - 1]));
    else if (token === ")" || token === "}") {
      if (hidden.pop() === undefined) break;
    } else if (token === "," && hidden.length === 0) list.push([]);
    else if (!hidden.includes(true)) list.at(-1).push(token);
  }
  return list;
}

function* calls(tokens) {
  for (let i = 1; i < tokens.length; i++)
    if (tokens[i] === "(" && /^\w+$/.test(tokens[i - 1])) yield [tokens[i - 1], argumentsAt(tokens, i)];
}

/**
 * Which argument of which function is a message. Any function that declares `const char *english` is one, so a new
 * way to report something needs no change here.
 */
export function findMarkers(sources) {
  const markers = new Map([["PHRASE", 0], ["fail", 1], ["fail_at", 1]]);
  for (const source of sources)
    for (const [name, list] of calls(tokenize(source))) {
      const place = list.findIndex((argument) => argument.join(" ") === "const char * english");
      if (place >= 0) markers.set(name, place);
    }
  return markers;
}

export function messagesInC(source, markers) {
  return [...calls(tokenize(source))]
    .flatMap(([name, list]) => list[markers.get(name)] ?? [])
    .filter((token) => typeof token === "object")
    .map((token) => token.text);
}

/** The daemon finds the pages' messages by the same marks: see web/assets.c. */
export function messagesInScript(source) {
  return [...source.matchAll(/\b(?:say|phrase)\(\s*"([^"]*)"/g)].map((match) => match[1]);
}

/** The messages of a .po file, as `{ english, translation, isFuzzy }`, without its header. */
export function entriesInCatalogue(source) {
  const join = (lines) => lines.trim().split("\n").map(unquote).join("");
  return [...source.matchAll(/((?:^#.*\n)*)^msgid ((?:".*"\n)+)msgstr ((?:".*"\n)+)/gm)]
    .map(([, notes, id, text]) => ({ english: join(id), translation: join(text), isFuzzy: /^#,.*fuzzy/m.test(notes) }))
    .filter((entry) => entry.english !== "");
}

const CONVERSION = /%%|%(?:(\d+)\$)?[-+ #0]*(\*(?:\d+\$)?|\d*)(?:\.(\*(?:\d+\$)?|\d*))?(hh|ll|[hljztL])?([a-zA-Z])/g;

export const hasWords = (text) => /[A-Za-z]{2}/.test(text.replace(CONVERSION, ""));

/** The type of each argument that a printf format reads, in argument order. */
export function argumentTypes(format) {
  const types = [];
  const numbered = new Set();
  let next = 0;
  const read = (position, type) => {
    numbered.add(Boolean(position));
    const index = position ? Number.parseInt(position, 10) - 1 : next++;
    types[index] = (types[index] ?? type) === type ? type : "two types";
  };
  for (const [whole, position, width, precision, size = "", letter] of format.matchAll(CONVERSION)) {
    if (whole === "%%") continue;
    for (const star of [width, precision]) if (star?.startsWith("*")) read(star.slice(1), "d");
    read(position, size + letter);
  }
  if (format.replace(CONVERSION, "").includes("%")) types.push("a stray %");
  if (numbered.size > 1) types.push("both numbered and unnumbered");
  return types.join(",");
}
