// Whether a page fits a phone. A number that is cut reads as another number: -8000 as -80.
import assert from "node:assert/strict";

const PHONE_WIDTHS = [320, 360];

/** Runs in the page, and gives a line for each fault. */
function misfits() {
  const SLACK = 1;
  const { scrollWidth, clientWidth } = document.documentElement;
  const faults = scrollWidth > clientWidth ? ["the page scrolls sideways"] : [];

  /** Each number, with its boxes. Digits in a word, such as a name or a hash, make no number. */
  const numbers = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { currentNode: node } = texts;
    if (node.parentElement.closest("script, option, code, h1, .name, .clipped, details:not([open]) > :not(summary)"))
      continue;
    for (const { 0: text, index } of node.data.matchAll(/(?<!\w)[-+]?\d{1,17}(?!\w)/g)) {
      const range = document.createRange();
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      const boxes = [...range.getClientRects()].filter(({ width }) => width > 0);
      if (boxes.length > 0) numbers.push({ text, element: node.parentElement, boxes, box: boxes[0] });
    }
  }

  const isCut = ({ element, box }) => {
    for (let outer = element; outer; outer = outer.parentElement) {
      const { left, right } = outer.getBoundingClientRect();
      const clips = outer === document.documentElement || getComputedStyle(outer).overflowX !== "visible";
      if (clips && (box.left < left - SLACK || box.right > right + SLACK)) return true;
    }
    return false;
  };
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > a.height / 2;
  numbers.forEach((number, i) => {
    const { text, element, boxes, box } = number;
    const where = `${text} in <${element.localName} class="${element.closest("[class]")?.className}">`;
    if (isCut(number)) faults.push(`${where} is cut off or out of sight`);
    const isBroken = boxes.some((other) => other.top > box.top + box.height / 2);
    if (isBroken) faults.push(`${where} is broken over two lines`);
    if (numbers.slice(0, i).some((other) => overlap(box, other.box))) faults.push(`${where} lies over another number`);
  });
  return faults;
}

/**
 * At each phone's width, the page does not scroll sideways, and every number is whole, in sight and clear of others.
 * Takes a Page of driver.mjs, with whatever sections are to be checked opened.
 */
export async function assertFitsPhones(page) {
  for (const width of PHONE_WIDTHS) {
    await page.resize(width);
    const [faults, url] = [await page.evaluate(misfits), await page.evaluate(() => location.href)];
    assert.deepEqual(faults, [], `${url} at ${width} px:\n${faults.join("\n")}`);
  }
}
