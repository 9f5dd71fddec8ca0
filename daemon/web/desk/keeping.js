// A refresh keeps what the referee is at work on: typed text, the focus, and the place in the window.

/**
 * Lists items, keeping the element of each that is as it was, and with it whatever was typed there.
 * @template T
 * @param {(item: T) => HTMLElement} make
 */
export function keeping(make) {
  /** @type {Map<string, HTMLElement>} */
  const made = new Map();
  /** @param {T} item */
  return (item) => {
    const key = JSON.stringify(item);
    const element = made.get(key) ?? make(item);
    made.set(key, element);
    return element;
  };
}

/**
 * Gives a parent just these children. Those that it has stay where they are, and so keep the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}

/**
 * What the reader is at work on stays at the same height in the window, whatever grows or shrinks above it.
 * @param {() => Promise<unknown>} change
 */
export async function keepingPlace(change) {
  const anchors = [];
  for (let outer = document.activeElement; outer && outer !== document.body; outer = outer.parentElement)
    anchors.push({ element: outer, top: outer.getBoundingClientRect().top + scrollY });
  const scrolled = scrollY;
  await change();
  const anchor = anchors.find(({ element }) => element.getClientRects().length > 0);
  if (anchor) scrollTo(scrollX, scrolled + anchor.element.getBoundingClientRect().top + scrollY - anchor.top);
}
