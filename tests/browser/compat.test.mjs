// The linter that holds the pages and the seat to the oldest supported browsers.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { checkScripts } from "../compat/scripts.mjs";
import { checkStyles } from "../compat/styles.mjs";
import { temporaryFolder } from "../e2e/harness.mjs";

/** The lines that `check` complains of. */
function refused(check, name, lines) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, lines.join("\n"));
  const numbers = new Set(check([path]).map((message) => message.match(/:(\d+):/)[1]));
  return [...numbers].map((number) => lines[number - 1]);
}

test("newer built-ins, DOM APIs, options and elements are refused, and their namesakes are not", () => {
  const newer = [
    "[1].at(-1);",
    '"a".at(0);',
    "new Uint8Array().at(0);",
    'JSON.parse("[]").findLast(Boolean);',
    'Object.hasOwn({}, "a");',
    "structuredClone({});",
    "crypto.randomUUID();",
    "globalThis.AbortSignal.timeout(1);",
    'new Error("", { cause: 1 });',
    'document.createElement("form").requestSubmit();',
    'document.createElement("dialog");',
    'document.addEventListener("click", () => {}, { signal: new AbortController().signal });',
    'new Date().toLocaleString("en", { dateStyle: "medium" });',
    "/(?<=a)b/;",
  ];
  const sound = [
    "({ at: 1 }).at;",
    "new Response().json();",
    "document.body.replaceChildren();",
    'fetch("/", { signal: new AbortController().signal });',
    "globalThis.structuredClone?.({}); // Where supported.",
  ];
  assert.deepEqual(refused(checkScripts, "sample.js", [...newer, ...sound]), newer);
});

test("newer properties, values, units and selectors are refused", () => {
  const newer = [
    "a { inset: 0; }",
    "a { display: flex; gap: 1px; }",
    "a { overflow-wrap: anywhere; }",
    "a { height: 1dvh; }",
    "a { color: color-mix(in srgb, red, blue); }",
    "a:has(b) { top: 0; }",
    "a { & b { top: 0; } }",
    "@container (min-width: 1px) { a { top: 0; } }",
    "@media (width < 1px) { a { top: 0; } }",
  ];
  const sound = ["a { display: grid; gap: 1px; align-items: start; }", "a { width: min(1px, 1vw); }"];
  assert.deepEqual(refused(checkStyles, "sample.css", [...newer, ...sound]), newer);
});
