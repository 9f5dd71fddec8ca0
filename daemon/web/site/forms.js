// Fields, and forms whose answer comes from the daemon.
import { box, button, el, fill, hint } from "../common/dom.js";
import { notice } from "../common/icons.js";
import { say } from "../common/words.js";

/** @import { Attributes, Child } from "../common/dom.js" */

const SLOW_MILLISECONDS = 8000;
const MINUTE_MILLISECONDS = 60_000;

/** @type {(label: string, name: string, attributes?: Attributes) => HTMLElement} */
export const field = (label, name, attributes) =>
  el("label", { class: "field" }, el("span", {}, label), el("input", { name, autocomplete: "off", ...attributes }));

/** @type {(label: string, name: string, choices: [string, string][]) => HTMLElement} */
export const menuField = (label, name, choices) =>
  el(
    "label",
    { class: "field" },
    el("span", {}, label),
    el(
      "select",
      { name },
      choices.map(([value, title]) => el("option", { value }, title)),
    ),
  );

/** @type {(type: string, label: string, name: string, value: string, checked?: boolean) => HTMLElement} */
export const choice = (type, label, name, value, checked) =>
  el("label", { class: "check" }, el("input", { type, name, value, checked }), label);

/** @param {string} label */
export const submitButton = (label) => el("button", { class: "primary" }, label);

/**
 * Sends a form as its button would.
 * @param {HTMLFormElement} form
 */
export function sendForm(form) {
  if (form.noValidate || form.reportValidity()) form.dispatchEvent(new Event("submit", { cancelable: true }));
}

/**
 * The fields' values, without the spaces that come with pasting. Ticked boxes of one name are joined by commas.
 * @param {HTMLFormElement} form
 * @returns {Record<string, string>}
 */
export function valuesOf(form) {
  const data = new FormData(form);
  return Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name).join().trim()]));
}

/**
 * The reverse of `valuesOf`. What the query does not name stays as it is.
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} query
 */
export function fillForm(form, query) {
  for (const input of /** @type {Iterable<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
    const value = query.get(input.name);
    if (value === null) continue;
    if (input.type === "checkbox" || input.type === "radio") input.checked = value.split(",").includes(input.value);
    else input.value = value;
  }
}

/**
 * Fills the form from the address, and keeps the address up to date, so that going back finds the same page.
 * @param {HTMLFormElement} form
 */
export function keepInAddress(form) {
  const query = new URLSearchParams(location.search);
  fillForm(form, query);
  form.addEventListener("submit", () => {
    const values = valuesOf(form);
    for (const input of /** @type {Iterable<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
      if (values[input.name]) query.set(input.name, values[input.name]);
      else query.delete(input.name);
    }
    history.replaceState(null, "", `?${query}`);
  });
}

export const dayFields = () => [
  field(say("From"), "from", { type: "date", min: "1970-01-02", max: "9999-12-30" }),
  field(say("To"), "to", { type: "date", min: "1970-01-02", max: "9999-12-30" }),
];

/** The same, each with a time of day. */
export function timeFields() {
  const [from, to] = dayFields();
  const time = { type: "time" };
  return [from, field(say("From this time"), "from_time", time), to, field(say("Until this time"), "to_time", time)];
}

/**
 * Those fields as the API's instants, in the reader's time zone. The last day or minute is included. An end that has
 * only a time is the next such time: from 22:00 on the 3rd until 02:00 ends on the 4th.
 * @param {Record<string, string>} values
 */
export function dayRange({ from, to, from_time: fromTime, to_time: toTime }) {
  if ((fromTime && !from) || (toTime && !from && !to)) throw new Error(say("Choose the day as well as the time."));
  const start = from ? new Date(`${from}T${fromTime || "00:00"}`) : undefined;
  const end = to || toTime ? new Date(`${to || from}T${toTime || "23:59"}`) : undefined;
  if (start && end && !to && end < start) end.setDate(end.getDate() + 1);
  return { from: start?.toISOString(), to: end && new Date(end.getTime() + MINUTE_MILLISECONDS).toISOString() };
}

/** @typedef {(signal: AbortSignal) => Promise<Child | Child[]>} Work the signal says that it is no longer wanted */

/** Where the answer to a request appears: first that it is under way, then the answer or why there is none. */
export class Outlet {
  constructor() {
    this.element = el("div", { class: "outlet", "aria-live": "polite" });
    this.latest = new AbortController();
  }

  /**
   * Shows what needs no request. An answer that is still to come is dropped.
   * @param {(Child | Child[])[]} content
   */
  put(...content) {
    this.latest.abort();
    fill(this.element, ...content);
  }

  /**
   * The latest request wins, whichever answer comes first. One that fails or hangs can be repeated.
   * @param {Work} work
   * @param {() => unknown} retry
   * @returns {Promise<boolean>} whether this was still the latest when it ended
   */
  async show(work, retry = () => this.show(work)) {
    this.put(hint(say("Working…")));
    this.latest = new AbortController();
    const { signal } = this.latest;
    const again = box("actions", button(say("Try again"), retry));
    const sayItIsSlow = () => signal.aborted || fill(this.element, hint(say("Still waiting for an answer…")), again);
    const timer = setTimeout(sayItIsSlow, SLOW_MILLISECONDS);
    const content = await work(signal).catch((error) =>
      box("stack", notice("bad", error.message), error.canRetry && again),
    );
    clearTimeout(timer);
    if (!signal.aborted) fill(this.element, content);
    return !signal.aborted;
  }
}

/**
 * A form, and under it the answer to the last time that it was sent. `clear` takes that away, or forestalls it.
 * @param {(Child | Child[])[]} content
 * @param {(values: Record<string, string>, signal: AbortSignal) => Promise<Child | Child[]>} answer
 */
export function askingForm(content, answer) {
  const form = el("form", { class: "stack" }, ...content);
  const outlet = new Outlet();
  let lastSent = "";
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const values = valuesOf(form);
    const isUnderWay = form.hasAttribute("aria-busy") && JSON.stringify(values) === lastSent;
    if (isUnderWay && event.isTrusted) return; // A double click must not enter a ruling twice.
    lastSent = JSON.stringify(values);
    form.setAttribute("aria-busy", "true");
    const isLatest = await outlet.show(
      (signal) => answer(values, signal),
      () => sendForm(form),
    );
    if (isLatest) form.removeAttribute("aria-busy");
  });
  const clear = () => {
    outlet.put();
    form.removeAttribute("aria-busy");
  };
  return { form, clear, outlet: outlet.element, element: box("stack", form, outlet.element) };
}
