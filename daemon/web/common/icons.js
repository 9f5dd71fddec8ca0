// Line icons. Each status has a shape of its own, so that colour is never the only signal.
import { el, svg } from "./dom.js";
import { say, terms } from "./words.js";

const RING = "M12 2.5a9.5 9.5 0 1 0 .01 0z";
const ICONS = {
  good: `${RING}M7.5 12.4l3 3 6-6.4`,
  bad: "M12 3L1.8 20.5h20.4zM12 9.5v5M12 17.5v.1",
  unsure: `${RING}M9.3 9.5a2.7 2.7 0 1 1 4.1 2.3c-.9.6-1.4 1.1-1.4 2.2M12 17v.1`,
  broken: `${RING}M8.5 8.5l7 7M15.5 8.5l-7 7`,
  note: `${RING}M12 11v6M12 7.5v.1`,
  first: "M18 5l-8 7 8 7zM6 5v14",
  last: "M6 5l8 7-8 7zM18 5v14",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  play: "M8 4.5l11 7.5-11 7.5z",
  pause: "M8.5 5v14M15.5 5v14",
  swap: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  upload: "M12 16V4M7 9l5-5 5 5M4 15v5h16v-5",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

/** @type {Record<string, IconName>} */
export const STATUS_TONES = {
  verified: "good",
  vouched: "note",
  flagged: "bad",
  consistent: "unsure",
  incomplete: "unsure",
  unauthentic: "broken",
  malformed: "broken",
};

/** @type {(tone: IconName, text: string) => HTMLElement} */
export const badge = (tone, text) => el("span", { class: `badge ${tone}` }, icon(tone), text);

/** @param {string} status */
export const statusBadge = (status) => badge(STATUS_TONES[status], terms.statuses[status]);

/** @type {(tone: IconName, ...children: (import("./dom.js").Child | import("./dom.js").Child[])[]) => HTMLElement} */
export const notice = (tone, ...children) =>
  el("div", { class: `notice ${tone}` }, icon(tone), el("div", {}, ...children));

/** @typedef {{status: string, signed_by: string, trusted?: boolean}} Proven */

/**
 * As signed_by, but only a trusted host's signature counts.
 * @param {Proven} verdict
 */
export const provenBy = (verdict) => (verdict.trusted ? verdict.signed_by : "nobody");

/**
 * The status, after a badge for any proof that is less than three signatures.
 * @param {Proven} verdict
 */
export function verdictBadges(verdict) {
  const proof = provenBy(verdict);
  return [
    proof === "nobody" && badge("unsure", say("Not signed by a trusted host")),
    proof === "host" && badge("note", say("The host's word")),
    statusBadge(verdict.status),
  ];
}
