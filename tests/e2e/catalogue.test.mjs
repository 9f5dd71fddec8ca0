// Every message that a user can see is in the catalogue once, in both kinds of Chinese.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  argumentTypes, entriesInCatalogue, filesUnder, findMarkers, hasWords, messagesInC, messagesInScript, readSource,
} from "./messages.mjs";

// What only an operator reads stays English: jinhuad's commands, its store, its start-up and its log.
const OPERATOR_FILES = [
  /^daemon\/(main\.c|store\/|admin\/)/,
  /^daemon\/server\/(config\w*|settings|log|http\/listener|notify|server)\.c$/,
];

const files = [...filesUnder("daemon"), ...filesUnder("tools/jinhua")];
const cFiles = files.filter((file) => /\.[ch]$/.test(file));
const markers = findMarkers(cFiles.map(readSource));

const messagesByFile = [
  ...cFiles.map((file) => [file, messagesInC(readSource(file), markers)]),
  ...files.filter((file) => file.endsWith(".js")).map((file) => [file, messagesInScript(readSource(file))]),
].filter(([file]) => !OPERATOR_FILES.some((pattern) => pattern.test(file)));

const entriesUnder = (folder) =>
  filesUnder(folder).flatMap((file) => entriesInCatalogue(readSource(file)).map((entry) => ({ file, ...entry })));

/** Fails with the texts listed under their files. */
function assertNone(what, faults) {
  const lines = faults.flatMap(({ file, english }, i) => [
    ...(file === faults[i - 1]?.file ? [] : [file]),
    `    ${JSON.stringify(english)}`,
  ]);
  if (faults.length > 0) assert.fail(`${faults.length} ${what}:\n${lines.join("\n")}`);
}

test("the search finds messages however they are laid out", () => {
  const source = `
    void complain(int status, const char *english, ...);
    /* fail(error, "a comment") */
    return fail(pick(a, "no"), "two " /* joined */ "parts: \\"%s\\"\\n", name("no"));
    complain(404, quote == '"' ? "this" : "that");
    say(out, wording, "outer %s", translate(wording, "inner"));`;
  const found = messagesInC(source, new Map([...markers, ...findMarkers([source])]));
  assert.deepEqual(found, ['two parts: "%s"\n', "this", "that", "outer %s", "inner"]);
  assert.deepEqual(messagesInScript('say(\n  "one %s", essay("no")); phrase("two")'), ["one %s", "two"]);
});

test("formats are compared by the arguments that they read", () => {
  assert.equal(argumentTypes("%s has %lld, 100%%"), argumentTypes("%2$lld %1$s"));
  assert.equal(argumentTypes("%.*s"), argumentTypes("%2$.*1$s"));
  for (const other of ["%d %s", "%s", "%s %lld", "%s %2$d", "%s %d 5%"])
    assert.notEqual(argumentTypes("%s %d"), argumentTypes(other));
});

/** Each version of a certified table's files has a catalogue of its own, and everything else shares one. */
const homeOf = (file) => file.match(/^daemon\/certificate\/v\d+/)?.[0] ?? "daemon/words";
const homes = [...new Set(files.map(homeOf))];

test("a version of the certified files takes no words from elsewhere, and lends none", () => {
  const neutral = /^(base\/|certificate\/(layout\.h$|files\/)|ledger\/lines\.h$|standings\/table\.h$)/;
  const shared = new RegExp(
    "\\b(wordings|language_tags|(finding|rule|stat)_table|(treatment|bar|decision|status)_names|findings_describe|" +
      "json_put_(options|hosts|roster|players|finding_names|house_rules|\\w+_members))\\b",
  );
  for (const file of cFiles) {
    const [source, home] = [readSource(file), homeOf(file)];
    const isVersion = home !== "daemon/words" || file.startsWith("daemon/certificate/files/");
    if (isVersion) assert.equal(source.match(shared)?.[0], undefined, `${file} uses a name that may change`);
    for (const [, header] of source.matchAll(/^#include "(.*)"/gm)) {
      const isOwn = homeOf(`daemon/${header}`) === home;
      const isFixed = (isOwn && home !== "daemon/words") || neutral.test(header);
      const isAllowed = isVersion ? isFixed : isOwn || file === "daemon/certificate/layout.c";
      assert.ok(isAllowed, `${file} includes ${header}`);
    }
  }
});

for (const [home, folder] of homes.flatMap((home) => ["zh-Hans", "zh-Hant"].map((tag) => [home, `${home}/${tag}`]))) {
  const entries = entriesUnder(folder);
  const users = messagesByFile.filter(([file]) => homeOf(file) === home);

  test(`no message is missing from ${folder}`, () => {
    const known = new Set(entries.map((entry) => entry.english));
    const missing = users.flatMap(([file, messages]) =>
      [...new Set(messages)].filter((text) => hasWords(text) && !known.has(text)).map((english) => ({ file, english })),
    );
    assertNone(`messages have no entry in ${folder}`, missing);
  });

  test(`no entry of ${folder} is unused, or defined twice`, () => {
    const used = new Set(users.flatMap(([, messages]) => messages));
    assertNone("entries are not used", entries.filter((entry) => !used.has(entry.english)));
    const last = new Map(entries.map((entry) => [entry.english, entry]));
    assertNone("entries share their English text", entries.filter((entry) => last.get(entry.english) !== entry));
  });

  test(`each entry of ${folder} has a translation, which reads the same arguments as the English`, () => {
    const isSound = ({ english, translation, isFuzzy }) =>
      translation !== "" && !isFuzzy && argumentTypes(translation) === argumentTypes(english);
    assertNone("entries have a missing translation or other conversions", entries.filter((entry) => !isSound(entry)));
  });
}
