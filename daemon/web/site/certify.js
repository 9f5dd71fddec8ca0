// Certifying an event's table, and saving the files of those that are certified.
import { ask, askForFile } from "./api.js";
import { box, button, card, el, fill, hint } from "../common/dom.js";
import { askingForm, choice, menuField, Outlet, submitButton } from "./forms.js";
import { notice } from "../common/icons.js";
import { localTime, say } from "../common/words.js";

/** @typedef {{id: string, time: string, supersedes: string | null}} CertifiedTable */

/** By their last part in the API, the names that `jinhua check` expects. */
const TABLE_FILES = {
  "table.html": "table.html",
  "table.csv": "table.csv",
  "table.json": "table.json",
  certificate: "certificate",
  bundle: "bundle.tar.zst",
};

const REVOKE_MILLISECONDS = 60_000;

/** @param {string} id */
const shortId = (id) => id.slice(0, 12);

/**
 * A plain link could carry the token only in its URL.
 * @param {string} path
 * @param {string} name
 */
async function save(path, name) {
  const href = URL.createObjectURL(await askForFile(path, { access: "read" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_MILLISECONDS);
  return null;
}

/** @type {(table: CertifiedTable, index: number, tables: CertifiedTable[]) => HTMLElement} */
function certifiedItem({ id, time }, _, tables) {
  const saving = new Outlet();
  const buttons = Object.entries(TABLE_FILES).map(([part, name]) =>
    button(name, () => saving.show(() => save(`v1/tables/${id}/${part}`, name))),
  );
  const later = tables.find(({ supersedes }) => supersedes === id);
  const title = el("p", {}, el("b", {}, localTime(time)), " ", el("code", {}, shortId(id)));
  return el(
    "li",
    {},
    box("", title, later && hint(say("Corrected by %s", shortId(later.id))), box("actions", buttons), saving.element),
  );
}

/**
 * @param {{event: string}} options those of the standings on the page
 * @param {boolean} hasHeld
 */
export async function certifyCard(options, hasHeld) {
  const list = el("ul", { class: "items certified" });
  const corrects = box("fields");
  const refresh = async () => {
    /** @type {{tables: CertifiedTable[]}} */
    const { tables } = await ask("v1/tables", { access: "read", query: { event: options.event } });
    fill(list, tables.map(certifiedItem));
    /** @type {[string, string][]} */
    const earlier = tables.map(({ id, time }) => [id, `${localTime(time)} ${shortId(id)}`]);
    fill(corrects, tables.length > 0 && menuField(say("This table corrects"), "supersedes", [["", "—"], ...earlier]));
  };
  const { element } = askingForm(
    [
      hint(say("Certifying signs the table above and enters it in the ledger. Anyone can check its bundle offline.")),
      hasHeld && choice("checkbox", say("Certify without the held games"), "allow_held", "true"),
      corrects,
      box("actions", submitButton(say("Certify this table"))),
    ],
    async (values) => {
      const body = { ...options, allow_held: Boolean(values.allow_held), supersedes: values.supersedes || undefined };
      const { id, stored } = await ask("v1/tables", { access: "admin", body });
      await refresh();
      if (stored === "duplicate") return notice("note", say("This table was certified already, as %s.", shortId(id)));
      return notice("good", say("The table is certified. Its files are first in the list below."));
    },
  );
  await refresh();
  return card(say("Certified tables"), element, list);
}
