// The buttons, the slider, the keys and the swipe that move through a replay.
import { box, button, el, fill, hint, listenUntil, refill } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { partyName, say } from "../common/words.js";

/** @import { Position } from "./position.js" */

const SWIPE_PIXELS = 30;

/** @type {Record<string, (position: Position, withShift: boolean) => void>} */
const KEYS = {
  arrowleft: (at, withShift) => (withShift ? at.goToHand(at.hand - 1) : at.goTo(at.step - 1)),
  arrowright: (at, withShift) => (withShift ? at.goToHand(at.hand + 1) : at.goTo(at.step + 1)),
  p: (at) => at.togglePlay(),
  " ": (at) => at.togglePlay(),
  f: (at) => at.goToNextFinding(),
  s: (at) => at.swapSeats(),
};

/**
 * @param {Position} position
 * @param {AbortSignal} signal
 */
export function listenToKeys(position, signal) {
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const action = KEYS[event.key?.toLowerCase()];
    const target = /** @type {Element} */ (event.target);
    // Space also scrolls and presses buttons, so it plays only from the replay itself or its slider.
    const keepsKey = event.key === " " ? ":not(#replay, [type=range])" : "form *, select";
    if (!action || event.altKey || event.ctrlKey || event.metaKey || target.matches(keepsKey)) return;
    event.preventDefault();
    action(position, event.shiftKey);
  };
  listenUntil(document, "keydown", onKey, signal);
}

/**
 * @param {Position} position
 * @param {HTMLElement} surface
 */
export function listenToSwipes(position, surface) {
  let startX = 0;
  surface.addEventListener("pointerdown", (event) => (startX = event.clientX));
  surface.addEventListener("pointerup", (event) => {
    const distance = startX - event.clientX;
    if (Math.abs(distance) > SWIPE_PIXELS) position.goTo(position.step + Math.sign(distance));
  });
}

/** @type {(name: import("../common/icons.js").IconName, label: string, action: () => void) => HTMLButtonElement} */
const iconButton = (name, label, action) => button(icon(name), action, { "aria-label": label, title: label });

/**
 * The slider covers one hand, since a whole game has more steps than a screen has pixels.
 * @param {Position} position
 */
function scrubber(position) {
  const slider = el("input", { type: "range", "aria-label": say("Step") });
  slider.addEventListener("input", () => position.goTo(Number(slider.value)));
  const marks = box("marks");
  position.addEventListener("change", () => {
    const { first, last } = position.game.span(position.hand);
    Object.assign(slider, { min: first, max: last, value: position.step });
    refill(marks, [first], () =>
      position.game.faults
        .filter((step) => step >= first && step <= last)
        .slice(0, 50)
        .map((step) => {
          const mark = icon("bad");
          mark.style.left = `${(100 * (step - first)) / Math.max(1, last - first)}%`;
          return mark;
        }),
    );
  });
  return box("scrubber", marks, slider);
}

/** @param {Position} position */
function transport(position) {
  const play = button("", () => position.togglePlay(), { class: "primary" });
  position.addEventListener("change", () => {
    play.title = position.isPlaying ? say("Pause") : say("Play");
    play.setAttribute("aria-label", play.title);
    refill(play, [position.isPlaying], () => icon(position.isPlaying ? "pause" : "play"));
  });
  return box(
    "transport",
    iconButton("first", say("Previous hand"), () => position.goToHand(position.hand - 1)),
    iconButton("back", say("Previous step"), () => position.goTo(position.step - 1)),
    play,
    iconButton("forward", say("Next step"), () => position.goTo(position.step + 1)),
    iconButton("last", say("Next hand"), () => position.goToHand(position.hand + 1)),
  );
}

/** @param {Position} position */
function handMenu(position) {
  const { starts, verdict } = position.game;
  const faulty = new Set(verdict.findings.map((finding) => finding.hand));
  const options = starts.map((_, i) =>
    el("option", { value: i + 1 }, say("Hand %s", i + 1), faulty.has(i + 1) && " ⚠"),
  );
  const menu = el("select", { "aria-label": say("Hand") }, options);
  menu.addEventListener("change", () => position.goToHand(Number(menu.value)));
  position.addEventListener("change", () => {
    if (menu.selectedIndex !== position.hand - 1) menu.selectedIndex = position.hand - 1;
  });
  return starts.length > 0 && menu;
}

/**
 * The link leaves out the language, so that whoever gets it reads in their own.
 * @param {Position} position
 */
function shareButton(position) {
  const shown = el("span", { class: "shared", role: "status" });
  position.addEventListener("change", () => shown.firstChild && fill(shown));
  const share = async () => {
    const link = location.origin + location.pathname + position.fragment;
    try {
      await navigator.clipboard.writeText(link);
      fill(shown, say("Copied."));
    } catch {
      // Plain HTTP has no clipboard, and some apps' browsers forbid it.
      fill(shown, say("The link was not copied. Select it and copy it yourself:"), " ", el("code", {}, link));
    }
  };
  return [button([icon("link"), say("Copy a link to this step")], share), shown];
}

/**
 * @param {Position} position
 * @param {boolean} hasAddress whether others can open this page
 */
export function controls(position, hasAddress) {
  const swap = button("", () => position.swapSeats());
  position.addEventListener("change", () => {
    const name = partyName(position.game.header, position.seat ? 0 : 1);
    refill(swap, [name], () => [icon("swap"), el("span", { class: "clipped" }, say("See it as %s", name))]);
  });
  const hide = el("input", { type: "checkbox" });
  hide.addEventListener("change", () => position.change({ hidesOpponent: hide.checked }));
  const hasFaults = position.game.faults.length > 0;
  return {
    main: box("controls", scrubber(position), transport(position)),
    more: box(
      "options",
      handMenu(position),
      hasFaults && button([icon("bad"), say("Next finding")], () => position.goToNextFinding()),
      swap,
      hasAddress && shareButton(position),
      el("label", { class: "check" }, hide, say("Hide the opponent's tiles")),
      box("keys", hint(say("Keys: ← → step, Shift+← → hand, Space play, F next finding, S other seat."))),
    ),
  };
}
