// `jinhua report`: the same viewer in one file, with no server.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { CLAIM, gameNamed, games, oneRound, scriptedHand, tilesOf } from "../e2e/disputes.mjs";
import { temporaryFolder, withDaemon } from "../e2e/harness.mjs";
import { reportOn } from "./cases.mjs";
import { openBrowser } from "./driver.mjs";
import { assertFitsPhones } from "./fit.mjs";

const browser = await openBrowser();
after(() => browser.close());

const underpaid = scriptedHand([...oneRound("7z", "9s"), CLAIM], [4, -4]);

test("a report shows what each wildcard stands for", async () => {
  const url = await reportOn(underpaid);
  await browser.visit(url, async (page) => {
    await page.see(".balance .differs", "-4");
    assert.match((await page.tiles(".faced:has(.face)")).join(), /^9s, a wildcard,[14]s$/);
    assert.deepEqual(
      (await page.rows(".sum")).map((cells) => cells.at(-1)),
      ["4", "8"],
    );
    await page.press("ArrowLeft");
    await page.see(".current", "王芳 claims a win");
  });
});

test("a false win shows the hand, the rule and the tiles that would have won", async () =>
  browser.visit(await reportOn(scriptedHand([...oneRound("7z", "6z"), CLAIM])), async (page) => {
    await page.see(".remarks", "A win needs four sets");
    assert.deepEqual(await page.tiles(".remarks dd > .tiles"), ["1s", "4s", "9s, a wildcard"]);
    assert.deepEqual(await page.tiles(".remarks dd > .groups"), tilesOf("123456m55789p23s6z"));
  }));

test("a timeout that cost a win is listed, and leads to its step", async () => {
  const url = await reportOn(gameNamed("a: timed out on a winning tile").record);
  await browser.visit(`${url}#step=0`, async (page) => {
    await page.see("main", "Timeouts · 1");
    await page.click("summary", "Wins not claimed");
    await page.click("details[open] button", "Show");
    await page.see(".remarks", "could have won here");
  });
});

test("names stay text, however long or like markup they are", async () => {
  const names = ["</script><img src=x onerror=alert(1)><!--%s", "長".repeat(85)];
  const record = { ...underpaid, players: names.map((name, seat) => ({ name, account: `<b>${seat}` })) };
  await browser.visit(await reportOn(record), async (page) => {
    await page.see("h1");
    assert.equal(await page.text("h1"), names.join(" against "));
    assert.equal((await page.all("img", "className")).length, 0);
    await assertFitsPhones(page);
  });
});

test("a record that is forged, sealed or empty says what it can and cannot show", async () => {
  const isSealed = ({ record, verdict }) => verdict.status === "incomplete" && record.log.some(({ seal }) => seal);
  const cases = [
    [gameNamed("a-0002").record, "this record proves nothing", 0],
    [games.find(isSealed).record, "only a part of the game can be judged", 1],
    [gameNamed("a: joins only").record, "Before the first hand", 1],
    [{ ...underpaid, log: [] }, "only a part of the game can be judged", 0],
  ];
  for (const [record, text, boards] of cases)
    await browser.visit(await reportOn(record), async (page) => {
      await page.see("main", text);
      assert.equal((await page.all(".board", "className")).length, boards);
      assert.doesNotMatch(await page.text("main"), /less than was due|undefined|NaN/);
    });
});

test("a report on a stored game has the daemon's trust and its rulings", () =>
  withDaemon({}, async (daemon) => {
    const { text, verdict } = gameNamed("a-0004");
    const path = join(temporaryFolder(), "game.html");
    await daemon.post("/v1/games", text);
    await daemon.post(`/v1/games/${verdict.digest}/rulings`, { referee: "R1", reason: "Replayed", exclude: true });
    assert.equal((await daemon.jinhua(["report", verdict.digest, "-o", path])).status, 0);
    await browser.visit(pathToFileURL(path).href, async (page) => {
      await page.see("h2", "Every move was legal");
      await page.see("main", "The game does not count.");
    });
  }));
