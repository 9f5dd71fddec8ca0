// A form that covers the page until it is answered. iOS 14 has no dialog element.
import { box, el } from "../common/dom.js";

/**
 * Shows the form, keeps the focus within it, and returns the function that closes it.
 * @param {HTMLFormElement} form
 * @param {string} label
 * @param {() => void} onEscape
 */
export function openModal(form, label, onEscape) {
  const opener = /** @type {HTMLElement | null} */ (document.activeElement);
  const backdrop = box("backdrop", el("div", { role: "dialog", "aria-modal": "true", "aria-label": label }, form));
  const controls = /** @type {HTMLElement[]} */ ([...form.elements]);
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.key === "Escape") onEscape();
    if (event.key !== "Tab") return;
    event.preventDefault();
    const place = controls.findIndex((control) => control === document.activeElement);
    controls[(place + (event.shiftKey ? controls.length - 1 : 1)) % controls.length].focus();
  };
  document.addEventListener("keydown", onKey);
  document.body.append(backdrop);
  controls[0].focus();
  return () => {
    document.removeEventListener("keydown", onKey);
    backdrop.remove();
    opener?.focus();
  };
}
