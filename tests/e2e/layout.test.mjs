// The tree keeps the shape that daemon/README.md describes, and the manual's links lead somewhere.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "./harness.mjs";
import { filesUnder, readSource } from "./messages.mjs";

const filesLike = (folder, pattern) => filesUnder(folder).filter((path) => pattern.test(path));

test("a folder includes only from those above it", () => {
  const order = [...readSource("daemon/README.md").matchAll(/^\| `(\w+)\/` \|/gm)].map((match) => match[1]);
  const folders = readdirSync(join(root, "daemon")).filter((name) => !name.includes("."));
  assert.deepEqual([...order].sort(), folders.sort());
  const places = [...order.map((name) => [`daemon/${name}`, name]), ["tools/jinhua", "cli"]];
  for (const [folder, last] of places)
    for (const path of filesLike(folder, /\.[ch]$/))
      for (const [, included] of readSource(path).matchAll(/^#include "(\w+)\//gm)) {
        const isAllowed = order.includes(included) ? order.indexOf(included) <= order.indexOf(last) : last === "cli";
        assert.ok(isAllowed, `${path} includes from ${included}/`);
      }
});

test("every link in the manual leads to a file, and to a heading if it names one", () => {
  const anchor = (heading) => heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-");
  for (const page of filesLike(".", /\.md$/)) {
    for (const [link, file, heading] of readSource(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(root, target)), `${page}: ${link}`);
      if (!heading) continue;
      const headings = [...readSource(target).matchAll(/^#+ (.*)/gm)].map((match) => anchor(match[1]));
      assert.ok(headings.includes(heading), `${page}: ${link}`);
    }
  }
});
