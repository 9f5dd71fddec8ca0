// Requests to the daemon. A token goes only into a header, and is kept only for as long as the tab is open.
import { box, button, el, hint } from "../common/dom.js";
import { notice } from "../common/icons.js";
import { openModal } from "./modal.js";
import { remembered, say } from "../common/words.js";

/** The top of the site, whose folder `assets` this script is in. */
export const SITE = new URL("../", import.meta.url);

const IS_PUBLIC = document.querySelector("meta[name=access]")?.getAttribute("content") === "public";

let token = remembered("sessionStorage", "token");

export const hasToken = () => Boolean(token);

/** @param {string} value empty to forget it */
export function keepToken(value) {
  token = remembered("sessionStorage", "token", value);
  document.dispatchEvent(new Event("token"));
}

/**
 * @param {boolean} isForAdmin
 * @param {boolean} wasRefused
 * @returns {Promise<void>}
 */
function askForToken(isForAdmin, wasRefused) {
  return new Promise((resolve, reject) => {
    const title = isForAdmin ? say("This needs the admin token") : say("This needs a token");
    const input = el("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autocomplete: "off" });
    const cancel = () => {
      close();
      reject(new Error(say("This needs a token")));
    };
    const form = el(
      "form",
      { class: "stack" },
      el("h2", {}, title),
      wasRefused && notice("bad", say("The daemon did not accept that token for this.")),
      el("label", { class: "field" }, say("Token"), input),
      hint(say("The admin token is in the file admin.token in the daemon's data folder.")),
      box("actions", el("button", { class: "primary" }, say("Continue")), button(say("Cancel"), cancel)),
    );
    const close = openModal(form, title, cancel);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      keepToken(input.value.trim());
      close();
      resolve();
    });
  });
}

/**
 * @typedef {object} RequestOptions
 * @property {"open" | "read" | "admin"} [access]
 * @property {Record<string, string | number | undefined>} [query] blank values are left out
 * @property {Blob | object} [body] a file, or a value to post as JSON
 */

/**
 * @param {string} path from the top of the site
 * @param {RequestOptions["query"]} query
 */
export function address(path, query = {}) {
  const url = new URL(path, SITE);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, String(value));
  return url.href;
}

/**
 * @param {string} path
 * @param {RequestOptions} options
 */
function sendOnce(path, { access = "open", query, body }) {
  return fetch(address(path, { ...query, lang: document.documentElement.lang }), {
    method: body ? "POST" : "GET",
    body: body instanceof Blob ? body : JSON.stringify(body),
    headers: access !== "open" && token ? { Authorization: `Bearer ${token}` } : {},
  }).catch(() => Promise.reject(new Error(say("The daemon did not answer. Check the connection and try again."))));
}

/**
 * Asks for a token when one is needed. A problem is thrown as an Error with the daemon's own words, and its
 * `status`.
 * @param {string} path
 * @param {RequestOptions} options
 */
export async function send(path, options = {}) {
  const isForAdmin = options.access === "admin";
  if (!token && (isForAdmin || (options.access === "read" && !IS_PUBLIC))) await askForToken(isForAdmin, false);
  let response = await sendOnce(path, options);
  while (response.status === 401) {
    await askForToken(isForAdmin, true);
    response = await sendOnce(path, options);
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem.detail ?? `HTTP ${response.status}`), { status: response.status });
}

/** @type {(path: string, options?: RequestOptions) => Promise<any>} */
export const ask = async (path, options) => (await send(path, options)).json();
