// Signed games that are easy to show wrongly, and what several tests of the pages do.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { jinhua, startDaemon, temporaryFolder, vectorLines, vectorPath } from "../e2e/harness.mjs";

/** A daemon that holds the games of vectors/pages.jsonl.zst, and the link to one in Chinese. */
export async function servePageCases() {
  const daemon = await startDaemon();
  await daemon.jinhua(["upload", vectorPath("pages")]);
  const { games } = (await daemon.get("/v1/games")).json;
  assert.equal(games.length, (await vectorLines("pages")).length);
  const digestOf = (id) => games.find((game) => game.id === id).digest;
  const linkTo = (id, rest = "") => `${daemon.url}/games/${digestOf(id)}?lang=zh-Hans${rest}`;
  return { daemon, ids: games.map(({ id }) => id), digestOf, linkTo };
}

/** The address of an offline report. */
export async function reportOn(record, ...options) {
  const path = join(temporaryFolder(), "game.html");
  const { stderr } = await jinhua(["report", "-", "-o", path, ...options], { input: JSON.stringify(record) });
  assert.equal(stderr, "");
  return pathToFileURL(path).href;
}

export const currentStep = async (page) => Number(await page.all("[type=range]", "value"));

/** Opens every section, and those within them. */
export async function unfold(page) {
  const openAll = () => [...document.querySelectorAll("details:not([open])")].map((one) => (one.open = true)).length;
  const areFilled = () => [...document.querySelectorAll("details[open]")].every((one) => one.children.length > 1);
  while ((await page.evaluate(openAll)) > 0) await page.until(() => page.evaluate(areFilled));
}
