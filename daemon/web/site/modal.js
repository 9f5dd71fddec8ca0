// A question that covers the page until it is answered. iOS 14 has no dialog element.
import { box, button, el } from "../common/dom.js";
import { submitButton } from "./forms.js";
import { say } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */

/**
 * Moves the focus to the next or the previous of these, and round from either end.
 * @param {HTMLElement[]} controls
 * @param {boolean} isBackwards
 */
function focusNext(controls, isBackwards) {
  const place = controls.findIndex((control) => control === document.activeElement);
  controls[(place + (isBackwards ? controls.length - 1 : 1)) % controls.length].focus();
}

/**
 * Cancel is the first button, so without a field it has the focus: an Enter that is pressed twice confirms nothing.
 * @param {string} title
 * @param {(Child | Child[])[]} content
 * @param {string} label of the button that goes ahead
 * @returns {Promise<boolean>}
 */
export function isConfirmed(title, content, label) {
  return new Promise((resolve) => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    /** @param {boolean} answer */
    const finish = (answer) => {
      document.removeEventListener("keydown", onKey);
      backdrop.remove();
      opener?.focus();
      resolve(answer);
    };
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      if (event.key === "Escape") finish(false);
      if (event.key !== "Tab") return;
      event.preventDefault();
      focusNext(controls, event.shiftKey);
    };
    const cancel = button(say("Cancel"), () => finish(false));
    const actions = box("actions", cancel, submitButton(label));
    const form = el("form", { class: "stack" }, el("h2", {}, title), ...content, actions);
    const backdrop = box("backdrop", el("div", { role: "dialog", "aria-modal": "true", "aria-label": title }, form));
    const controls = /** @type {HTMLElement[]} */ ([...form.elements]);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      finish(true);
    });
    document.addEventListener("keydown", onKey);
    document.body.append(backdrop);
    controls[0].focus();
  });
}
