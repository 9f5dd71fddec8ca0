// A check lays a bundle's files out again and compares the bytes, so the kept bundles pin each version's layout.
import assert from "node:assert/strict";
import { test } from "node:test";

import { keptBundles, readBundle } from "./bundles.mjs";
import { jinhua } from "./harness.mjs";
import { entriesInCatalogue, readSource } from "./messages.mjs";

test("every kept bundle passes", async () => {
  assert.ok(keptBundles.length >= 11);
  for (const { path, key } of keptBundles) {
    const { status, stdout, stderr } = await jinhua(["check", "--key", key, path]);
    assert.equal(status, 0, stderr);
    assert.match(stdout, /Good bundle/);
  }
});

/** One file of all the kept bundles of version 1. */
async function filesOfVersion1(name) {
  const texts = [];
  for (const bundle of keptBundles)
    if ((await readBundle(bundle, "certificate")).startsWith("jinhua-certificate/1\n"))
      texts.push(await readBundle(bundle, name));
  return texts;
}

test("the kept bundles have every phrase of version 1, in each language", async () => {
  const pages = await filesOfVersion1("table.html");
  for (const tag of ["en", "zh-Hans", "zh-Hant"]) {
    const text = pages.filter((page) => page.includes(`<html lang="${tag}">`)).join("");
    const entries = entriesInCatalogue(readSource(`daemon/certificate/v1/${tag === "en" ? "zh-Hans" : tag}/table.po`));
    const phrases = entries.map((entry) => (tag === "en" ? entry.english : entry.translation).replace("%s", ""));
    assert.deepEqual(phrases.filter((phrase) => !text.includes(phrase)), [], tag);
  }
});

test("the kept bundles have every name of version 1 that a table can hold", async () => {
  const text = (await filesOfVersion1("table.json")).join("");
  const source = readSource("daemon/certificate/v1/words.c");
  const rules = source.match(/rule_names\[\] = \{([^}]*)/)[1].match(/"\w+"/g);
  const names = [...[...source.matchAll(/\.name = ("\w+")/g)].map((match) => match[1]), ...rules];
  assert.deepEqual(names.filter((name) => !text.includes(name)), []);
});
