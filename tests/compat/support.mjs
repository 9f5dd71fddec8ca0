// The oldest browsers that the pages and the JavaScript seat run in, and what MDN's tables say that they have.
import { createRequire } from "node:module";

export const tables = createRequire(import.meta.url)("@mdn/browser-compat-data");

const OLDEST = { safari_ios: 14, chrome_android: 86, chrome: 86 };

/** A vendor's prefix, another name or a flag does not count. */
const isPlain = ({ prefix, alternative_name, flags }) => !prefix && !alternative_name && !flags;

/** The oldest browsers that lack a feature of the tables. What the tables do not list lacks nowhere. */
function lackingIn(feature) {
  const support = feature?.__compat?.support;
  if (!support) return [];
  const has = (browser) =>
    [support[browser]]
      .flat()
      .filter(isPlain)
      .some(({ version_added }) => parseFloat(String(version_added).replace("≤", "")) <= OLDEST[browser]);
  return Object.keys(OLDEST)
    .filter((browser) => !has(browser))
    .map((browser) => `${browser} ${OLDEST[browser]}`);
}

/** A feature's own parts at any depth, as [name, feature]: its members, values and options. */
export const partsOf = (feature) =>
  Object.entries(feature ?? {})
    .filter(([name]) => name !== "__compat")
    .flatMap((part) => [part, ...partsOf(part[1])]);

/**
 * A message for each of `uses`, which are {line, name, feature}, that an oldest browser lacks. A comment with the words
 * "where supported", on the line or the one above, says that the code does without it there.
 */
export function complaints(path, text, uses) {
  const lines = text.split("\n");
  const isOptional = (line) => /where supported/i.test(`${lines[line - 2]} ${lines[line - 1]}`);
  const messages = uses
    .filter(({ line, feature }) => lackingIn(feature).length > 0 && !isOptional(line))
    .map(({ line, name, feature }) => `${path}:${line}: ${name} is not in ${lackingIn(feature).join(", ")}`);
  return [...new Set(messages)];
}
