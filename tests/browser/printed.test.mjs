// table.html on paper: Chromium prints it, and Poppler says where each word fell.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { attest, certify, eventGames, resigned, result, rule, signedOff, upload, verifierKey } from "../e2e/events.mjs";
import { jinhua, run, startDaemon, temporaryFile } from "../e2e/harness.mjs";
import { launchChromium, withPage } from "./chromium.mjs";
import { sha256 } from "../e2e/keys.mjs";

const event = "2027年金华二人麻将春季公开赛";
const idOf = (number) => sha256(`${number}`).toString("hex").slice(0, 32);
const accounts = ["oWx8M5QmZK3vN7pR2tYbH6GdC4wA", "oWx8M5-WQ9mB_4DkXs7UeN2hRzGa", "2027030112345678901234567890"];
const names = ["欧阳明月", "Alexandra Montgomery", "金华小王子"];
const playersAt = (...seats) => seats.map((seat) => ({ account: accounts[seat], name: names[seat] }));
const POINTS_PER_MM = 72 / 25.4;

let daemon, browser;
before(async () => {
  [daemon, browser] = await Promise.all([startDaemon(), launchChromium()]);
  const records = (await eventGames(event, 3)).map((game, i) => {
    const players = playersAt(i, (i + 1) % 3).map((player, seat) => ({ ...game.players[seat], ...player }));
    return resigned(game, { id: idOf(i), players, started: `2027-03-${27 + i}T12:00:00Z` });
  });
  const [ruled] = await upload(daemon, records);
  await rule(daemon, ruled, { exclude: true });
  await rule(daemon, ruled, { points: [-12800, 12800], forfeited_by: 0, reason: "第二局开始后十五分钟仍未到场，按弃权处理" });
  const bye = { ...result(event, idOf(3), [], 4), players: playersAt(2), points: [4], round: 2 };
  await attest(daemon, bye, { ...result(event, idOf(4), [], 8), players: playersAt(0, 1), round: 2 });
  for (const terms of [
    { kind: "penalty", account: accounts[1], points: 20 },
    { kind: "disqualification", account: accounts[0], opponents: "keep" },
    { kind: "withdrawal", id: idOf(4), round: 2 },
  ]) {
    assert.equal((await daemon.post("/v1/directives", { event, ...signedOff, ...terms })).status, 201);
  }
});
after(() => Promise.all([daemon.stop(), browser.close()]));

/** Certifies and prints. Gives the folder, and the size of the paper and the words on it, in points. */
async function print(...options) {
  const { folder } = await certify(daemon, event, ...options);
  const url = pathToFileURL(join(folder, "table.html")).href;
  const pdf = await withPage(browser, url, {}, (page) => page.pdf({ preferCSSPageSize: true }));
  const { stdout } = await run("pdftotext", ["-bbox", temporaryFile("table.pdf", pdf), "-"]);
  const paper = stdout.match(/<page width="(\S+)" height="(\S+)"/).slice(1).map(Number);
  const found = stdout.matchAll(/<word xMin="\S+" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">(.*)<\/word>/g);
  const words = [...found].map(([, top, right, bottom, text]) => ({ text, right, height: bottom - top }));
  return { folder, paper, words };
}

/** Chromium shrinks a page that is too wide, so the margin alone proves nothing. */
function assertFitsA4(words) {
  assert.deepEqual(words.filter(({ right, height }) => right > 196 * POINTS_PER_MM || height < 7), []);
}

for (const language of ["en", "zh-Hans", "zh-Hant"])
  test(`it fits A4 in ${language}, with each id and account on one line`, async () => {
    const { paper, words } = await print("--lang", language, "--timezone", "Asia/Shanghai");
    assert.deepEqual(paper.map((points) => Math.round(points / POINTS_PER_MM)), [210, 297]);
    assertFitsA4(words);
    const count = (whole) => words.filter(({ text }) => text.includes(whole)).length;
    assert.deepEqual([0, 1, 2, 3, 4].map(idOf).map(count), [3, 1, 1, 1, 2]);
    assert.deepEqual(accounts.map(count), [6, 5, 4]);
    assert.ok(count("20:00") >= 5);
  });

test("where the clocks change during the event, each time is the zone's and says its offset", async () => {
  const { words, folder } = await print("--lang", "en", "--timezone", "Europe/Berlin");
  assertFitsA4(words);
  const text = words.map((word) => word.text).join(" ");
  for (const time of ["2027-03-27 13:00 +01:00", "2027-03-28 14:00 +02:00", "2027-03-29 14:00 +02:00"]) {
    assert.ok(text.includes(time), time);
  }
  const checked = await jinhua(["check", "--key", await verifierKey(daemon), join(folder, "bundle.tar.zst")]);
  assert.equal(checked.status, 0, checked.stderr);
  assert.match(checked.stdout, /"2027-03-28T03:00:00\+02:00"/);
});
