// Uploading game logs.
import { box, el, hint } from "../common/dom.js";
import { enter } from "./entering.js";
import { askingForm, labelled, submitButton } from "../site/forms.js";
import { notice } from "../common/icons.js";
import { longList } from "../common/list.js";
import { acceptDrops } from "./sheets.js";
import { say, terms } from "../common/words.js";

/** @import { Desk } from "./entering.js" */

/** @param {any} result of a record that was not stored */
function refusalText({ reason, id, verdict = {} }) {
  const why = reason === "untrusted_host" ? say("Host not trusted") : verdict.findings?.[0]?.message;
  return [id ?? verdict.id, terms.statuses[verdict.status], why].filter(Boolean).join(" · ");
}

/** @type {(desk: Desk, file: File) => Promise<HTMLElement>} */
async function uploadLog(desk, file) {
  /** @type {{results: any[]}} An upload of which only a part is stored is refused, but has all its results. */
  const { results } = await enter("v1/games", file).catch((error) => {
    if (error.problem?.results) return error.problem;
    throw Object.assign(error, { message: `${file.name}: ${error.message}` });
  });
  /** @param {string} how */
  const stored = (how) => results.filter((result) => result.stored === how);
  const [fresh, known] = [stored("new"), stored("duplicate")];
  const refused = results.filter((result) => !["new", "duplicate"].includes(result.stored));
  const elsewhere = [...fresh, ...known].filter(({ verdict }) => verdict.header.event !== desk.event).length;
  const counts = [fresh.length, known.length, refused.length];
  return notice(
    refused.length > 0 ? "bad" : "good",
    el("p", {}, el("b", {}, file.name), " ", say("Stored: %s. There already: %s. Refused: %s.", ...counts)),
    elsewhere > 0 && el("p", {}, say("Games that name another event or none, and so do not count here: %s", elsewhere)),
    refused.length > 0 && longList(refused, (result) => [box("", refusalText(result))]),
  );
}

/** @param {Desk} desk */
export function logsForm(desk) {
  const chooser = el("input", { type: "file", multiple: true, required: true });
  const { form, element } = askingForm(
    [
      labelled(say("Log files, plain or compressed"), chooser),
      hint(say("Each game is replayed and stored. Sending one twice does no harm.")),
      box("actions", submitButton(say("Upload"))),
    ],
    async () => {
      const notices = [];
      try {
        for (const file of chooser.files ?? []) notices.push(await uploadLog(desk, file));
      } finally {
        await desk.refresh();
      }
      return notices;
    },
  );
  acceptDrops(form, chooser);
  return element;
}
