// The stores that each release made: see tests/stores/make.mjs.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { jinhuad, onSqlite, root, run, storeArguments, temporaryFolder } from "./harness.mjs";

export const LANGUAGES = ["en", "zh-Hans", "zh-Hant"];

const archives = join(root, "tests/stores");
export const releases = readdirSync(archives).flatMap((name) => name.match(/^([\d.]+)\.tar\.zst$/)?.[1] ?? []);

/**
 * A release's store, in the tests' kind of database and still in that release's schema, with what it served.
 * @param {string} version
 */
export async function unpackRelease(version) {
  const folder = temporaryFolder();
  await run("tar", ["--extract", "--no-same-owner", "--file", join(archives, `${version}.tar.zst`), "-C", folder]);
  const data = join(folder, "data");
  const store = await storeArguments(data);
  if (!onSqlite) assert.equal((await jinhuad(["migrate", ...store])).status, 0);
  return { folder, data, store, ...JSON.parse(readFileSync(join(folder, "served.json"), "utf8")) };
}

/**
 * Each game's verdict as it is served, by language and digest.
 * @param {{get: Function}} daemon
 * @param {string[]} digests
 * @returns {Promise<Record<string, Record<string, string>>>}
 */
export async function verdictsOf(daemon, digests) {
  const verdicts = Object.fromEntries(LANGUAGES.map((language) => [language, {}]));
  for (const language of LANGUAGES) {
    for (const digest of digests) {
      const { status, text } = await daemon.get(`/v1/games/${digest}`, { headers: { "accept-language": language } });
      assert.equal(status, 200, text);
      verdicts[language][digest] = text;
    }
  }
  return verdicts;
}
