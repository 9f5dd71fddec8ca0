// What the referee's forms share: who signs off, asking before a step that cannot be undone, and refusals.
import { ask } from "../site/api.js";
import { box, button, el } from "../common/dom.js";
import { field, submitButton } from "../site/forms.js";
import { openModal } from "../site/modal.js";
import { whoAmI } from "../site/referees.js";
import { phrase, remembered, say } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */

/**
 * @typedef {{id: string, digest: string | null, started: string, players: import("../common/types.js").Party[],
 *   treatment: string, counts: boolean, points: [number, number] | null, causes: string[], findings: string[],
 *   signed_by: string, reason: string, referee?: string, round?: number, bye?: boolean, forfeit?: boolean,
 *   forfeited_by?: number | string, rules?: Record<string, number>}} TableGame
 * @typedef {{standings: Record<string, any>[], games: TableGame[], rulings: any[], results: any[], directives?: any[],
 *   options: Record<string, any>, rules: Record<string, number>, host_signed: number, state: string}} ShownTable
 *
 * @typedef {object} Desk one event's page
 * @property {string} event
 * @property {Record<string, any>} settings
 * @property {Record<string, any>} options what the page's filters ask for
 * @property {ShownTable} table what is on the screen
 * @property {() => Promise<void>} refresh shows the table as it is now, and leaves all forms as they are
 * @property {(name: string, value: string) => void} filter sets one of the filters
 */

/** The daemon's refusals end by naming the tool's options. On a page, a control with a label does each one's job. */
const ADVICE_ON_THE_PAGE = {
  "--encoding": phrase("Choose the file's encoding above, or save it as CSV UTF-8."),
  "--date-order": phrase("Choose the order of day and month above."),
  "--reason": phrase("Fill in the reason above."),
  "--referee": phrase("Fill in the referee above."),
};

/** @param {string} refusal */
export function inPageWords(refusal) {
  const clauses = refusal.split(/[;；]/);
  const advice = Object.entries(ADVICE_ON_THE_PAGE).find(([option]) => refusal.includes(option))?.[1];
  const facts = clauses.filter((clause) => !/--[a-z]+/.test(clause)).join(";") || refusal;
  return advice ? `${facts} — ${say(advice)}` : facts;
}

/** @type {(path: string, body: Blob | object, query?: Record<string, any>) => Promise<any>} */
export const enter = (path, body, query) => ask(path, { access: "admin", body, query });

/**
 * @param {string} title
 * @param {(Child | Child[])[]} content
 * @param {string} label of the button that goes ahead
 * @returns {Promise<boolean>}
 */
export function isConfirmed(title, content, label) {
  return new Promise((resolve) => {
    /** @param {boolean} answer */
    const finish = (answer) => {
      close();
      resolve(answer);
    };
    // Cancel comes first and so has the focus: an Enter that is pressed twice confirms nothing.
    const cancel = button(say("Cancel"), () => finish(false));
    const actions = box("actions", cancel, submitButton(label));
    const form = el("form", { class: "stack" }, el("h2", {}, title), ...content, actions);
    const close = openModal(form, title, () => finish(false));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      finish(true);
    });
  });
}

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

/**
 * Lists items, keeping the element of each that is as it was, and with it whatever was typed there.
 * @template T
 * @param {(item: T) => HTMLElement} make
 */
export function keeping(make) {
  /** @type {Map<string, HTMLElement>} */
  const made = new Map();
  /** @param {T} item */
  return (item) => {
    const key = JSON.stringify(item);
    const element = made.get(key) ?? make(item);
    made.set(key, element);
    return element;
  };
}

/**
 * Gives a parent just these children. Those that it has stay where they are, and so keep the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}
