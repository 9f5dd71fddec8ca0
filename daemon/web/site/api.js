// Requests to the daemon. A token goes only into a header, and is kept only for as long as the tab is open.
import { el, hint } from "../common/dom.js";
import { labelled } from "./forms.js";
import { notice } from "../common/icons.js";
import { isConfirmed } from "./modal.js";
import { phrase, remembered, say } from "../common/words.js";

/** The top of the site, whose folder `assets` this script is in. */
export const SITE = new URL("../", import.meta.url);

const IS_PUBLIC = document.querySelector("meta[name=access]")?.getAttribute("content") === "public";

const PASSING_STATUSES = [408, 429];
const GONE = 410;

/** @typedef {"open" | "read" | "confidential" | "referee" | "admin"} Access as the API's manual names them */

/** @type {Partial<Record<Access, string>>} */
const PROMPT_TITLES = {
  referee: phrase("This needs a referee's or the admin token"),
  admin: phrase("This needs the admin token"),
};

let token = remembered("sessionStorage", "token");

export const hasToken = () => Boolean(token);

/** @param {string} value empty to forget it */
export function keepToken(value) {
  token = remembered("sessionStorage", "token", value);
  document.dispatchEvent(new Event("token"));
}

/**
 * A failure that the same request may not meet again, so `Outlet` offers to repeat it.
 * @param {string} message
 */
const passingError = (message) => Object.assign(new Error(message), { canRetry: true });

const noAnswer = () =>
  Promise.reject(passingError(say("The daemon did not answer. Check the connection and try again.")));

/** @type {(access: Access, wasRefused: boolean) => Promise<void>} */
async function promptForToken(access, wasRefused) {
  const title = say(PROMPT_TITLES[access] ?? phrase("This needs a token"));
  const input = el("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autocomplete: "off" });
  const content = [
    wasRefused && notice("bad", say("The daemon did not accept that token for this.")),
    labelled(say("Token"), input),
    hint(say("Staff and referees: ask whoever runs this site for your token.")),
    hint(say("Players need no token. Open the link to your game, or ask support for it.")),
  ];
  if (!(await isConfirmed(title, content, say("Continue")))) throw passingError(title);
  keepToken(input.value.trim());
}

/** @type {Promise<void> | undefined} */
let prompting;

/** @type {typeof promptForToken} Requests that need a token at the same time share one prompt. */
function askForToken(access, wasRefused) {
  prompting ??= promptForToken(access, wasRefused).finally(() => (prompting = undefined));
  return prompting;
}

/**
 * @typedef {object} RequestOptions
 * @property {Access} [access]
 * @property {Record<string, string | string[] | number | undefined>} [query] blanks are left out, and a list repeats
 * @property {Blob | object} [body] a file, or a value to post as JSON
 * @property {AbortSignal} [signal] ends a request whose answer is no longer wanted
 */

/**
 * @param {string} path from the top of the site
 * @param {RequestOptions["query"]} query
 */
export function address(path, query = {}) {
  const url = new URL(path, SITE);
  for (const [name, values] of Object.entries(query))
    for (const value of [values].flat()) if (value) url.searchParams.append(name, String(value));
  return url.href;
}

/**
 * @param {string} path
 * @param {RequestOptions} options
 */
function sendOnce(path, { access = "open", query, body, signal }) {
  return fetch(address(path, { ...query, lang: document.documentElement.lang }), {
    method: body ? "POST" : "GET",
    body: body instanceof Blob ? body : JSON.stringify(body),
    headers: access !== "open" && token ? { Authorization: `Bearer ${token}` } : {},
    signal,
  }).catch(noAnswer);
}

/**
 * What a proxy sends in the daemon's place has no words of ours.
 * @param {Response} response
 */
async function problemOf(response) {
  const { status } = response;
  const problem = await response.json().catch(() => undefined);
  const message = problem?.detail ?? say("The site cannot answer at the moment (error %s).", status);
  const canRetry = !problem?.detail || status >= 500 || PASSING_STATUSES.includes(status);
  return Object.assign(new Error(message), { status, canRetry, problem });
}

/**
 * Asks for a token when one is needed. A problem is thrown as an Error with the daemon's own words, its
 * `status` and the whole `problem`.
 * @param {string} path
 * @param {RequestOptions} options
 */
async function send(path, options = {}) {
  const { access = "open" } = options;
  const needsToken = access === "read" ? !IS_PUBLIC : access !== "open";
  if (!token && needsToken) await askForToken(access, false);
  const sent = token;
  const response = await sendOnce(path, options);
  if (response.ok) return response;
  if (response.status !== 401) throw await problemOf(response);
  if (token === sent) keepToken("");
  if (!token) await askForToken(access, Boolean(sent));
  return send(path, options);
}

/** @type {(path: string, options?: RequestOptions) => Promise<any>} The answer as JSON. It may break off midway. */
export const ask = async (path, options) => (await send(path, options)).json().catch(noAnswer);

/** @type {(path: string, options?: RequestOptions) => Promise<Blob>} */
export const askForFile = async (path, options) => (await send(path, options)).blob().catch(noAnswer);

/** @type {(error: any) => Promise<undefined>} Takes the refusal of something erased or pruned as no answer. */
export const unlessGone = (error) => (error.status === GONE ? Promise.resolve(undefined) : Promise.reject(error));
