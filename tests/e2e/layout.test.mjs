// The tree keeps the shape that daemon/README.md describes, and the manual's links lead somewhere.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "./harness.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");

function filesUnder(folder, pattern) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.|build$|node_modules$)/.test(entry.name) ? [] : filesUnder(path, pattern);
    return pattern.test(path) ? [path] : [];
  });
}

test("a folder includes only from those above it", () => {
  const order = [...read("daemon/README.md").matchAll(/^\| `(\w+)\/` \|/gm)].map((match) => match[1]);
  const folders = readdirSync(join(root, "daemon")).filter((name) => !name.includes("."));
  assert.deepEqual([...order].sort(), folders.sort());
  const places = [...order.map((name) => [`daemon/${name}`, name]), ["tools/jinhua", "cli"]];
  for (const [folder, last] of places)
    for (const path of filesUnder(folder, /\.[ch]$/))
      for (const [, included] of read(path).matchAll(/^#include "(\w+)\//gm)) {
        const isAllowed = order.includes(included) ? order.indexOf(included) <= order.indexOf(last) : last === "cli";
        assert.ok(isAllowed, `${path} includes from ${included}/`);
      }
});

test("every link in the manual leads to a file, and to a heading if it names one", () => {
  const anchor = (heading) => heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-");
  for (const page of filesUnder(".", /\.md$/)) {
    for (const [link, file, heading] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(root, target)), `${page}: ${link}`);
      if (!heading) continue;
      const headings = [...read(target).matchAll(/^#+ (.*)/gm)].map((match) => anchor(match[1]));
      assert.ok(headings.includes(heading), `${page}: ${link}`);
    }
  }
});
