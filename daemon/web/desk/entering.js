// What the referee's forms share: the desk that they stand on, who signs off, and their fields.
import { ask } from "../site/api.js";
import { box, el } from "../common/dom.js";
import { field } from "../site/forms.js";
import { whoAmI } from "../site/referees.js";
import { remembered, say } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */

/**
 * @typedef {{id: string, digest: string | null, started: string, players: import("../common/types.js").Party[],
 *   treatment: string, counts: boolean, points: [number, number] | null, causes: string[], findings: string[],
 *   signed_by: string, reason: string, referee?: string, round?: number, bye?: boolean, forfeit?: boolean,
 *   forfeited_by?: number | string, rules?: Record<string, number>}} TableGame
 * @typedef {{standings: Record<string, any>[], games: TableGame[], rulings: any[], results: any[], directives?: any[],
 *   options: Record<string, any>, rules: Record<string, number>, host_signed: number, state: string,
 *   earlier_results?: number}} ShownTable
 *
 * @typedef {object} Desk one event's page
 * @property {string} event
 * @property {Record<string, any>} settings
 * @property {Record<string, any>} options what the page's filters ask for
 * @property {ShownTable} table what is on the screen
 * @property {boolean} [wantsAllResults] else the table has only the latest
 * @property {() => Promise<void>} refresh shows the table as it is now, and leaves all forms as they are
 * @property {(name: string, value: string) => void} filter sets one of the filters
 */

/** @type {(path: string, body: Blob | object, query?: Record<string, any>) => Promise<any>} */
export const enter = (path, body, query) => ask(path, { access: "referee", body, query });

/** @type {(parent: Element, name: string) => HTMLInputElement} */
export const inputNamed = (parent, name) => /** @type {HTMLInputElement} */ (parent.querySelector(`[name="${name}"]`));

/** A referee's own token gives the name. Under the admin token it is typed once in a tab. */
export function signingFields(isRequired = true) {
  const fields = box(
    "fields reasoned",
    field(say("Referee"), "referee", { required: isRequired, value: remembered("sessionStorage", "referee") ?? "" }),
    field(say("Reason (players will read it)"), "reason", { required: isRequired }),
  );
  const name = inputNamed(fields, "referee");
  name.addEventListener("change", () => remembered("sessionStorage", "referee", name.value));
  const followToken = async () => {
    const referee = (await whoAmI().catch(() => undefined))?.referee;
    name.readOnly = Boolean(referee);
    if (referee) name.value = referee;
  };
  fields.addEventListener("focusin", followToken, { once: true });
  followToken();
  return fields;
}

/** @type {(label: string, name: string, attributes?: import("../common/dom.js").Attributes) => HTMLElement} */
export const numberField = (label, name, attributes) => field(label, name, { type: "number", ...attributes });

export const roundField = (label = say("Round")) => numberField(label, "round", { min: 1, max: 9999 });

/** @param {string | undefined} text */
export const numberIfGiven = (text) => (text ? Number(text) : undefined);

/**
 * Shows the parts whose `data-for` lists the value of a control. The others are also disabled, so they are neither
 * required nor sent.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function switchParts(form, name) {
  const follow = () => {
    const value = String(new FormData(form).get(name));
    for (const part of form.querySelectorAll("fieldset"))
      part.disabled = part.hidden = !part.dataset.for?.split(" ").includes(value);
  };
  form.addEventListener("change", follow);
  follow();
}

/** @type {(values: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const partFor = (values, ...children) => el("fieldset", { "data-for": values }, box("stack", ...children));
