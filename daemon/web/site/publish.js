// The organiser's switch for a players' link.
import { address, ask, hasToken, SITE } from "./api.js";
import { box, button, el, hint } from "../common/dom.js";
import { Outlet } from "./outlet.js";
import { isConfirmed } from "./modal.js";
import { say } from "../common/words.js";

/** @typedef {{table?: string, standings?: object}} Published a certified table's id, or live standings' options */

/**
 * @param {string} link
 * @param {() => void} takeBack
 */
function linkView(link, takeBack) {
  const href = address("", { table: link });
  const src = address(`v1/published/${link}/qr.svg`, { site: SITE.href });
  const confirmed = async () => {
    const question = say("Take the link back? Its QR code will stop working too.");
    if (await isConfirmed(question, [], say("Take it back"))) takeBack();
  };
  return box(
    "stack",
    el("a", { href, class: "published-link" }, href),
    el("img", { src, alt: say("QR code"), width: 240, height: 240 }),
    box(
      "actions",
      el("a", { class: "button", href: src, download: "qr.svg" }, say("Save the QR code")),
      button(say("Take it back"), confirmed),
    ),
  );
}

/**
 * Shows the link if there is one, and else a button that makes it.
 * @param {Published} target
 * @param {string} event
 */
export function publishControl(target, event) {
  const outlet = new Outlet();
  /** @param {string} link @returns {HTMLElement} */
  const opened = (link) =>
    linkView(link, () => outlet.show(() => ask(`v1/links/${link}/revoke`, { access: "admin", body: {} }).then(closed)));
  const publish = async () => opened((await ask("v1/links", { access: "admin", body: target })).link);
  const closed = () => [
    hint(say("Whoever has the link sees this table and its games, with no token.")),
    box(
      "actions",
      button(target.table ? say("Publish for players") : say("Publish live standings"), () => outlet.show(publish)),
    ),
  ];
  /** @param {Published} published */
  const textOf = ({ table, standings }) => JSON.stringify([table, standings]);
  outlet.show(async (signal) => {
    // Asking with a lesser token would make the page demand the admin's.
    if (!hasToken() || (await ask("v1/whoami", { access: "read", signal })).role !== "admin") return closed();
    /** @type {{links: (Published & {link: string})[]}} */
    const { links } = await ask("v1/links", { access: "admin", query: { event }, signal });
    const same = links.find((link) => textOf(link) === textOf(target));
    if (same) return opened(same.link);
    const others = links.filter((link) => link.standings && target.standings);
    const warning = others.length > 0 && hint(say("These links were published with other options:"));
    return [...closed(), warning, ...others.map(({ link }) => opened(link))];
  });
  return outlet.element;
}
