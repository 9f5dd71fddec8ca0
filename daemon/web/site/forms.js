// Fields, and forms whose answer comes from the daemon.
import { box, el } from "../common/dom.js";
import { Outlet } from "./outlet.js";

/** @import { Attributes, Child } from "../common/dom.js" */

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const labelled = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

/** @type {(label: string, name: string, attributes?: Attributes) => HTMLElement} */
export const field = (label, name, attributes) =>
  labelled(label, el("input", { name, autocomplete: "off", ...attributes }));

/** @type {(label: string, name: string, choices: [string, string][]) => HTMLElement} */
export function menuField(label, name, choices) {
  const options = choices.map(([value, title]) => el("option", { value }, title));
  return labelled(label, el("select", { name }, options));
}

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
