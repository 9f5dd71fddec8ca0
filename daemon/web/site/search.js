// The form that finds games.
import { box, button, el } from "../common/dom.js";
import { askingForm, field, fillForm, keepInAddress, menuField, sendForm, submitButton, valuesOf } from "./forms.js";
import { dayRange, timeFields } from "./days.js";
import { FINDING_TITLES, foundGames } from "./found.js";
import { icon } from "../common/icons.js";
import { say, terms } from "../common/words.js";

/**
 * @param {Record<string, string>} values
 * @returns {import("./found.js").Query}
 */
function queryOf(values) {
  const { name: nickname, account, opponent, event, id, status, finding, ruled, order } = values;
  return { nickname, account: [account, opponent], event, id, status, finding, ruled, order, ...dayRange(values) };
}

/** From yesterday evening until this morning, in the reader's time zone. */
function lastNight() {
  const today = new Date();
  const yesterday = new Date(today.getFullYear(), today.getMonth(), today.getDate() - 1);
  // Sweden writes dates as a date field takes them.
  const [from, to] = [yesterday, today].map((day) => day.toLocaleDateString("sv"));
  return { from, from_time: "18:00", to, to_time: "06:00" };
}

/** @type {(label: string, name: string, titles: Record<string, string>) => HTMLElement} */
const filterMenu = (label, name, titles) => menuField(label, name, [["", say("Any")], ...Object.entries(titles)]);

function commonFields() {
  const { flagged, verified, vouched } = terms.statuses;
  const findings = Object.fromEntries(Object.entries(FINDING_TITLES).map(([code, title]) => [code, say(title)]));
  return box(
    "fields",
    field(say("Name"), "name"),
    field(say("Account"), "account"),
    timeFields(),
    field(say("Event"), "event"),
    field(say("Game id"), "id"),
    filterMenu(say("Status"), "status", { flagged, verified, vouched }),
    filterMenu(say("What went wrong"), "finding", findings),
  );
}

function rarerFields() {
  const fields = box(
    "fields",
    field(say("Opponent's account"), "opponent"),
    filterMenu(say("Referee's ruling"), "ruled", { true: say("Ruled on"), false: say("Not ruled on") }),
    menuField(say("Order"), "order", [
      ["started", say("Latest played first")],
      ["received", say("Latest received first")],
    ]),
  );
  return el("details", {}, el("summary", {}, say("More options")), fields);
}

/** @param {HTMLElement} main */
export function searchPage(main) {
  const rarer = rarerFields();
  /** @param {Record<string, string>} values */
  const sendWith = (values) => {
    fillForm(form, new URLSearchParams(values));
    sendForm(form);
  };
  const { form, outlet } = askingForm(
    [
      commonFields(),
      rarer,
      box(
        "actions",
        submitButton(say("Search")),
        button(say("Last night"), () => sendWith(lastNight())),
        button([icon("bad"), say("Only those with findings")], () => sendWith({ status: "flagged" })),
      ),
    ],
    async (values, signal) => foundGames(queryOf(values), signal),
  );
  keepInAddress(form);
  main.append(box("card", form), outlet);
  const { opponent, ruled } = valuesOf(form);
  rarer.open = Boolean(opponent || ruled);
  sendForm(form);
}
