// Starts whichever of the daemon's pages the address names.
import { address, ask, hasToken, keepToken, SITE } from "./api.js";
import { auditPage } from "./audit.js";
import { calculatorPage } from "./calculator.js";
import { button, el, fill } from "../common/dom.js";
import { dropPage } from "./drop.js";
import { Outlet } from "./outlet.js";
import { openFrame, setTitle } from "../common/frame.js";
import { notice } from "../common/icons.js";
import { playerPage } from "./player.js";
import { publishedPage } from "./published.js";
import { refereesPage } from "./referees.js";
import { searchPage } from "./search.js";
import { standingsPage } from "../desk/standings.js";
import { askForGame, gamePage } from "./stored.js";
import { chooseLanguage, phrase, say, terms, useWords } from "../common/words.js";

/** @type {{name: string, title: string, open: (main: HTMLElement, signal: AbortSignal) => unknown}[]} */
const PAGES = [
  { name: "", title: phrase("Find a game"), open: searchPage },
  { name: "player", title: phrase("Player"), open: playerPage },
  { name: "audit", title: phrase("Audit"), open: auditPage },
  { name: "standings", title: phrase("Standings"), open: standingsPage },
  { name: "verify", title: phrase("Verify a file"), open: dropPage },
  { name: "calculator", title: phrase("Hand calculator"), open: calculatorPage },
  { name: "referees", title: phrase("Referees"), open: refereesPage },
];

/** @type {Record<string, [string, string][]>} All that is said before the catalogue has come. */
const FIRST_WORDS = {
  "zh-Hans": [
    ["Working…", "处理中…"],
    ["Still waiting for an answer…", "仍在等待服务器响应…"],
    ["Try again", "重试"],
    ["The daemon did not answer. Check the connection and try again.", "服务器没有响应，请检查网络后重试。"],
    ["The site cannot answer at the moment (error %s).", "网站暂时无法响应（错误 %s）。"],
  ],
  "zh-Hant": [
    ["Working…", "處理中…"],
    ["Still waiting for an answer…", "仍在等待伺服器回應…"],
    ["Try again", "重試"],
    ["The daemon did not answer. Check the connection and try again.", "伺服器沒有回應，請檢查網路後重試。"],
    ["The site cannot answer at the moment (error %s).", "網站暫時無法回應（錯誤 %s）。"],
  ],
};

/** @param {(typeof PAGES)[number] | undefined} current */
function siteLinks(current) {
  const links = PAGES.map((page) =>
    el("a", { href: address("", { page: page.name }), "aria-current": page === current && "page" }, say(page.title)),
  );
  const signOut = () => {
    keepToken("");
    location.reload();
  };
  const forget = button(say("Forget the token"), signOut, { hidden: !hasToken() });
  document.addEventListener("token", () => (forget.hidden = !hasToken()));
  return [...links, forget];
}

/**
 * Runs what fills the page, under a line that says how that is going. Its requests must take the signal, or one
 * that is answered after "Try again" would fill the page a second time.
 * @param {HTMLElement} main
 * @param {(signal: AbortSignal) => unknown} open
 */
function load(main, open) {
  const outlet = new Outlet();
  const above = [...main.children];
  outlet.show(async (signal) => {
    fill(main, above, outlet.element);
    await open(signal);
    return null;
  });
}

/**
 * @param {string} digest
 * @param {AbortSignal} signal
 */
async function openGame(digest, signal) {
  const [words, game] = await Promise.allSettled([ask("assets/words.json", { signal }), askForGame(digest, signal)]);
  if (words.status === "rejected") throw words.reason;
  if (signal.aborted) return;
  const main = openFrame(words.value, () => siteLinks(undefined));
  if (game.status === "fulfilled") return gamePage(main, digest, game.value);
  if (game.reason.status === 404)
    return main.append(notice("bad", say("There is no such game here. Check that the link is complete.")));
  const outlet = new Outlet();
  main.append(outlet.element);
  await outlet.show(
    () => Promise.reject(game.reason),
    () => location.reload(),
  );
}

/** @param {AbortSignal} signal */
async function openPage(signal) {
  const link = new URLSearchParams(location.search).get("table");
  if (link) {
    const frame = openFrame(await ask("assets/words.json", { signal }));
    return load(frame, (wanted) => publishedPage(frame, link, wanted));
  }
  const name = new URLSearchParams(location.search).get("page");
  const page = PAGES.find((other) => other.name === name) ?? PAGES[0];
  const main = openFrame(await ask("assets/words.json", { signal }), () => siteLinks(page));
  setTitle(say(page.title));
  main.append(el("h1", {}, say(page.title)));
  load(main, (wanted) => page.open(main, wanted));
}

function start() {
  useWords({ ...terms, messages: FIRST_WORDS[chooseLanguage()] ?? [] });
  const digest = location.pathname.slice(SITE.pathname.length).match(/^games\/([^/]*)/)?.[1];
  // Links between games are relative, so a slash that the address gained at its end comes off.
  if (digest) history.replaceState(null, "", address(`games/${digest}`) + location.search + location.hash);
  const main = el("main");
  fill(document.body, main);
  load(main, digest ? (signal) => openGame(digest, signal) : openPage);
}

start();
