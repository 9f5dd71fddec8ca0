// Starts whichever of the daemon's pages the address names.
import { address, ask, hasToken, keepToken, SITE } from "./api.js";
import { calculatorPage } from "./calculator.js";
import { box, button, card, disclosure, el, hint } from "../common/dom.js";
import { dropPage } from "./drop.js";
import { openFrame, setTitle } from "../common/frame.js";
import { notice } from "../common/icons.js";
import { rulingForm } from "./ruling.js";
import { searchPage } from "./search.js";
import { standingsPage } from "./standings.js";
import { showGame } from "../viewer/viewer.js";
import { chooseLanguage, phrase, say } from "../common/words.js";

/** @type {{name: string, title: string, open: (main: HTMLElement) => unknown}[]} */
const PAGES = [
  { name: "", title: phrase("Find a game"), open: searchPage },
  { name: "standings", title: phrase("Standings"), open: standingsPage },
  { name: "verify", title: phrase("Verify a file"), open: dropPage },
  { name: "calculator", title: phrase("Hand calculator"), open: calculatorPage },
];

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
 * @param {HTMLElement} main
 * @param {string} digest
 * @param {[import("../common/types.js").Replay, import("../common/types.js").Stored]} answers
 */
function gamePage(main, digest, [replay, stored]) {
  const { id = "", header } = replay.verdict;
  const container = box("");
  const evidence = card(
    say("Check it yourself"),
    hint(say("The record holds every move and signature, and the receipt proves that this verdict is in the ledger.")),
    box(
      "actions",
      el(
        "a",
        { class: "button", href: address(`v1/games/${digest}/record`), download: `${id}.json` },
        say("Save the record"),
      ),
      el(
        "a",
        { class: "button", href: address(`v1/games/${digest}/receipt`), download: `${id}.receipt` },
        say("Save the receipt"),
      ),
    ),
    disclosure(say("Rule on this game"), () =>
      rulingForm(digest, header.players, () => location.assign(location.pathname)),
    ),
  );
  main.append(container, evidence);
  setTitle(id);
  showGame(container, replay, { stored, hasAddress: true });
}

async function start() {
  chooseLanguage();
  const digest = location.pathname.slice(SITE.pathname.length).match(/^games\/([^/]*)/)?.[1];
  // Links between games are relative, so a slash that the address gained at its end comes off.
  if (digest) history.replaceState(null, "", address(`games/${digest}`) + location.search + location.hash);
  const name = new URLSearchParams(location.search).get("page");
  const page = digest ? undefined : (PAGES.find((other) => other.name === name) ?? PAGES[0]);
  const words = ask("assets/words.json");
  const game = digest ? Promise.all([ask(`v1/games/${digest}/replay`), ask(`v1/games/${digest}`)]) : undefined;
  game?.catch(() => {}); // It is awaited below, once there are words to report a failure in.
  const main = openFrame(await words, () => siteLinks(page));
  try {
    if (digest && game) return gamePage(main, digest, await game);
    if (!page) return;
    setTitle(say(page.title));
    main.append(el("h1", {}, say(page.title)));
    await page.open(main);
  } catch (error) {
    const { status, message } = /** @type {Error & {status?: number}} */ (error);
    const text = status === 404 ? say("There is no such game here. Check that the link is complete.") : message;
    main.append(
      notice("bad", text),
      box(
        "actions",
        button(say("Try again"), () => location.reload()),
      ),
    );
  }
}

start();
