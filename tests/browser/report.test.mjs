// `jinhua report`: the same viewer in one file, with no server.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { CLAIM, gameNamed, games, oneRound, scriptedHand, tilesOf } from "../e2e/disputes.mjs";
import { jinhua, temporaryFolder, withDaemon } from "../e2e/harness.mjs";
import { assertFitsWidth, launchChromium, PHONE, rowsIn, tilesIn, withPage } from "./chromium.mjs";

const browser = await launchChromium();
after(() => browser.close());

async function reportOn(record, ...options) {
  const path = join(temporaryFolder(), "game.html");
  const { stderr } = await jinhua(["report", "-", "-o", path, ...options], { input: JSON.stringify(record) });
  assert.equal(stderr, "");
  return pathToFileURL(path).href;
}

const underpaid = scriptedHand([...oneRound("7z", "9s"), CLAIM], [4, -4]);

test("a report works offline, and shows what each wildcard stands for", async () => {
  const url = await reportOn(underpaid);
  await withPage(browser, url, { offline: true }, async (page, requested) => {
    await page.getByText("王芳 got 4 less than was due.").waitFor();
    assert.match((await tilesIn(page, ".faced:has(.face)")).join(), /^9s, a wildcard,[14]s$/);
    assert.deepEqual(
      (await rowsIn(page, ".sum")).map((cells) => cells.at(-1)),
      ["4", "8"],
    );
    await page.keyboard.press("ArrowLeft");
    await page.locator(".current").getByText("王芳 claims a win").waitFor();
    assert.deepEqual(requested, [url]);
  });
});

test("a false win shows the hand, the rule and the tiles that would have won", async () =>
  withPage(browser, await reportOn(scriptedHand([...oneRound("7z", "6z"), CLAIM])), {}, async (page) => {
    await page.locator(".remarks").getByText("A win needs four sets").waitFor();
    assert.deepEqual(await tilesIn(page, '.fact:has-text("Would have won")'), ["1s", "4s", "9s, a wildcard"]);
    assert.deepEqual(await tilesIn(page, '.fact:has-text("The hand as it stood")'), tilesOf("123456m55789p23s6z"));
  }));

test("a timeout that cost a win is listed, and leads to its step", async () => {
  const url = await reportOn(gameNamed("a: timed out on a winning tile").record);
  await withPage(browser, `${url}#step=0`, {}, async (page) => {
    await page.getByText("Timeouts · 1").waitFor();
    await page.getByText("Wins not claimed").click();
    await page.locator("details[open]").getByRole("button", { name: "Show" }).first().click();
    await page.locator(".remarks").getByText("could have won here").waitFor();
  });
});

test("a report opens in the reader's language unless it was given one, and has them all", async () => {
  await withPage(browser, await reportOn(underpaid), { locale: "zh-CN" }, (page) =>
    page.getByText("王芳 比应得的少了 4 分。").waitFor(),
  );
  await withPage(browser, await reportOn(underpaid, "--lang", "zh-Hant"), {}, async (page) => {
    assert.match(await page.locator(".answer .items").innerText(), /第1局/);
    await page.getByRole("combobox", { name: "語言" }).selectOption("en");
    await page.locator(".answer .items").getByText("Hand 1").waitFor();
  });
});

test("names stay text, however long or like markup they are", async () => {
  const names = ["</script><img src=x onerror=alert(1)><!--%s", "長".repeat(85)];
  const record = { ...underpaid, players: names.map((name, seat) => ({ name, account: `<b>${seat}` })) };
  await withPage(browser, await reportOn(record), PHONE, async (page) => {
    assert.equal(await page.locator("h1").innerText(), names.join(" against "));
    assert.equal(await page.locator("img").count(), 0);
    await assertFitsWidth(page);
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
    await withPage(browser, await reportOn(record), {}, async (page) => {
      await page.getByText(text).waitFor();
      assert.equal(await page.locator(".board").count(), boards);
      assert.doesNotMatch(await page.locator("main").innerText(), /less than was due|undefined|NaN/);
    });
});

test("a report on a stored game has the daemon's trust and its rulings", () =>
  withDaemon({}, async (daemon) => {
    const { text, verdict } = gameNamed("a-0004");
    const path = join(temporaryFolder(), "game.html");
    await daemon.post("/v1/games", text);
    await daemon.post(`/v1/games/${verdict.digest}/rulings`, { referee: "R1", reason: "Replayed", exclude: true });
    assert.equal((await daemon.jinhua(["report", verdict.digest, "-o", path])).status, 0);
    await withPage(browser, pathToFileURL(path).href, {}, async (page) => {
      await page.getByRole("heading", { name: "Every move was legal" }).waitFor();
      await page.getByText("The game does not count.").waitFor();
    });
  }));
