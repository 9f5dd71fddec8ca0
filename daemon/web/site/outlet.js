// The place on a page where a request's answer appears.
import { box, button, el, fill, hint } from "../common/dom.js";
import { notice } from "../common/icons.js";
import { say } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */

const SLOW_MILLISECONDS = 8000;

/** @typedef {(signal: AbortSignal) => Promise<Child | Child[]>} Work the signal says that it is no longer wanted */

/** Where the answer to a request appears: first that it is under way, then the answer or why there is none. */
export class Outlet {
  constructor() {
    this.element = el("div", { class: "outlet", "aria-live": "polite" });
    this.latest = new AbortController();
  }

  /**
   * Shows what needs no request. An answer that is still to come is dropped.
   * @param {(Child | Child[])[]} content
   */
  put(...content) {
    this.latest.abort();
    fill(this.element, ...content);
  }

  /**
   * The latest request wins, whichever answer comes first. One that fails or hangs can be repeated.
   * @param {Work} work
   * @param {() => unknown} retry
   * @returns {Promise<boolean>} whether this was still the latest when it ended
   */
  async show(work, retry = () => this.show(work)) {
    this.put(hint(say("Working…")));
    this.latest = new AbortController();
    const { signal } = this.latest;
    const again = box("actions", button(say("Try again"), retry));
    const sayItIsSlow = () => signal.aborted || fill(this.element, hint(say("Still waiting for an answer…")), again);
    const timer = setTimeout(sayItIsSlow, SLOW_MILLISECONDS);
    const content = await work(signal).catch((error) =>
      box("stack", notice("bad", error.message), error.canRetry && again),
    );
    clearTimeout(timer);
    if (!signal.aborted) fill(this.element, content);
    return !signal.aborted;
  }
}
