// Saving a file that needs a token, which a plain link could carry only in its URL.
import { askForFile } from "./api.js";
import { el } from "../common/dom.js";

const SAVING_MILLISECONDS = 60_000;

/**
 * @param {string} path
 * @param {string} name
 * @param {import("./api.js").RequestOptions} [options]
 */
export async function saveFile(path, name, options) {
  const content = await askForFile(path, { access: "read", ...options });
  // Told that it is text, Chromium would add ".txt" to the name.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MILLISECONDS);
  return null;
}
