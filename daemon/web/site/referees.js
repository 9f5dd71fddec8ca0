// Referees' tokens, whose token this tab has, and the notes that only referees see.
import { ask } from "./api.js";
import { box, button, card, el, hint } from "../common/dom.js";
import { askingForm, field, submitButton } from "./forms.js";
import { Outlet } from "./outlet.js";
import { badge, notice } from "../common/icons.js";
import { isConfirmed } from "./modal.js";
import { localTime, say } from "../common/words.js";

/** @type {() => Promise<{role: "admin" | "referee" | "reader", referee: string | null}>} It may ask for a token. */
export const whoAmI = () => ask("v1/whoami", { access: "referee" });

/** @param {string} digest */
export function notesList(digest) {
  const outlet = new Outlet();
  outlet.show(async (signal) => {
    /** @type {{notes: {referee: string, time: string, note: string}[]}} */
    const { notes } = await ask(`v1/games/${digest}/notes`, { access: "referee", signal });
    const items = notes.map(({ referee, time, note }) =>
      el("li", {}, box("", hint(referee, " · ", localTime(time)), el("p", {}, note))),
    );
    return items.length > 0 ? el("ul", { class: "items" }, items) : hint(say("There are no private notes."));
  });
  return outlet.element;
}

/**
 * @param {{id: string, name: string, time: string, revoked: string | null}} referee
 * @param {() => void} revoke
 */
function refereeItem({ id, name, time, revoked }, revoke) {
  const confirmed = async () => {
    if (await isConfirmed(say("Revoke the token of %s?", name), [], say("Revoke"))) revoke();
  };
  const state = revoked ? badge("note", say("Revoked")) : button(say("Revoke"), confirmed);
  return el("li", {}, box("", el("b", {}, name), hint(el("code", {}, id), " ", localTime(time)), state));
}

/** @type {(main: HTMLElement, signal: AbortSignal) => Promise<void>} */
export async function refereesPage(main, signal) {
  const list = new Outlet();
  /** @returns {Promise<HTMLElement>} */
  const items = async () => {
    /** @type {{referees: Parameters<typeof refereeItem>[0][]}} */
    const { referees } = await ask("v1/referees", { access: "admin", signal });
    /** @param {string} id */
    const revoke = (id) => list.show(() => ask(`v1/referees/${id}/revoke`, { access: "admin", body: {} }).then(items));
    const shown = referees.map((referee) => refereeItem(referee, () => revoke(referee.id)));
    return el("ul", { class: "items" }, shown);
  };
  list.put(await items());
  const { element } = askingForm(
    [field(say("Name"), "name", { required: true }), box("actions", submitButton(say("Make a token")))],
    async ({ name }) => {
      const { token } = await ask("v1/referees", { access: "admin", body: { name } });
      list.show(items);
      const advice = say("Give this token to %s. It is never shown again.", name);
      return [notice("good", advice), field(say("Token"), "token", { value: token, readonly: true })];
    },
  );
  const purpose = say("A referee's token reads, rules and enters results, always under that referee's name.");
  main.append(card(say("Referees' tokens"), hint(purpose), element, list.element));
}
