// Finding a game from a complaint, and coming back to the list.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { vectorLines, vectorPath } from "../e2e/harness.mjs";
import { servePageCases, unfold } from "./cases.mjs";
import { openBrowser } from "./driver.mjs";
import { assertFitsPhones } from "./fit.mjs";

const [{ daemon, digestOf, linkTo }, browser] = await Promise.all([servePageCases(), openBrowser()]);
after(() => Promise.all([daemon.stop(), browser.close()]));
await daemon.jinhua(["upload", vectorPath("games")]);
const rowOf = async (id) => (await daemon.get(`/v1/games?id=${id}`)).json.games[0];

function onSearch(query, use) {
  return browser.visit(`${daemon.url}/?lang=zh-Hans${query}`, async (page) => {
    await page.resize(360);
    await page.enterToken(daemon.token);
    await page.see("a.game");
    await use(page);
  });
}

function onDropped(text, use) {
  return browser.visit(`${daemon.url}/?lang=zh-Hans&page=verify`, async (page) => {
    await page.resize(360);
    await page.see(".dropzone");
    await page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], "games.jsonl"));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }, text);
    await page.enterToken(daemon.token);
    await page.see(".dropped");
    await unfold(page);
    await use(page);
  });
}

/** Scrolls the last such element into view, and gives a test of whether it is at that place on the screen. */
async function scrollToLast(page, selector) {
  const element = await page.tab.element((query) => [...document.querySelectorAll(query)].pop(), selector);
  await page.evaluate((last) => last.scrollIntoView({ block: "center" }), element);
  const topOfLast = (query) => [...document.querySelectorAll(query)].pop().getBoundingClientRect().top;
  const top = () => page.evaluate(topOfLast, selector);
  const before = await top();
  return async () => Math.abs((await top()) - before) < 2;
}

const digestsOn = async (page) => (await page.all("a.game", "href")).map((href) => href.slice(-64));
const pageCases = (await vectorLines("pages")).join("\n");

test("a game is found by the start of a nickname and by the time of day", async () => {
  const { players, started, digest } = await rowOf("a-0003");
  await onSearch("", async (page) => {
    const [day, time] = await page.evaluate((at) => new Date(at).toLocaleString("sv").split(" "), started);
    await page.fill("[name=name]", [...players[0].name.toUpperCase()][0]);
    await page.choose("[name=from]", day);
    for (const name of ["from_time", "to_time"]) await page.choose(`[name=${name}]`, time.slice(0, 5));
    await page.click("button", "搜索");
    await page.until(async () => (await digestsOn(page)).join() === digest);

    await page.click("button", "昨晚");
    assert.deepEqual(await page.all("[type=time]", "value"), ["18:00", "06:00"]);
    await page.goto(`${daemon.url}/?lang=zh-Hans&from_time=18:00`);
    await page.see(".notice", "还需要选择日期");
    await page.goto(`${daemon.url}/?lang=zh-Hans&from=2027-03-03&from_time=22:00&to=2027-03-03&to_time=02:00`);
    await page.see(".notice", "截止时间早于起始时间");
  });
});

test("rows are in the order of play, and Back returns to the same rows and place", () =>
  onSearch("", async (page) => {
    await page.click("button", "更多");
    await page.until(async () => (await digestsOn(page)).length === 100);
    const { games } = (await daemon.get("/v1/games?order=started&limit=100")).json;
    const digests = games.map(({ digest }) => digest);
    assert.deepEqual(await digestsOn(page), digests);
    const isInPlace = await scrollToLast(page, "a.game");
    await page.click("a.game:last-child");
    await page.see(".headline");
    await page.back();
    await page.until(isInPlace);
    assert.deepEqual(await digestsOn(page), digests);
  }));

test("Back returns to the same place in a player's games", () =>
  onSearch("&page=player&account=0001", async (page) => {
    const isInPlace = await scrollToLast(page, "a.game");
    await page.click("a.game:last-child");
    await page.see(".headline");
    await page.back();
    await page.until(isInPlace);
  }));

test("Back returns from a finding to the list of findings", () =>
  browser.visit(linkTo("two-under"), async (page) => {
    await page.resize(360);
    const selector = ".items > li:first-child:not(details *) > button";
    await page.see(selector);
    await page.press("Tab"); // Without a key, the Back of WebKit's driver skips the step that the page adds.
    const isInPlace = await scrollToLast(page, selector);
    await page.click(selector);
    await page.until(() => page.evaluate(() => location.hash));
    assert.equal(await isInPlace(), false);
    await page.back();
    await page.until(isInPlace);
  }));

test("Back returns to a row of a dropped file's list", () =>
  onDropped(pageCases, async (page) => {
    const isInPlace = await scrollToLast(page, ".dropped .game");
    await page.click(".dropped details li:last-child .game");
    await page.see(".headline");
    await page.back();
    await page.until(isInPlace);
    assert.deepEqual(await page.all(".headline", "id"), []);
  }));

async function assertRowsAreTrue(page) {
  const { paid, due } = await rowOf("two-under");
  assert.notDeepEqual(paid, due);
  const row = (await page.all(".game", "innerText")).find((text) => text.includes("two-under"));
  assert.match(row, new RegExp(`实得 \\+?${paid[0]}\\s+应得 \\+?${due[0]}\\s[^]*算分有误`));
  assert.doesNotMatch(await page.text("main"), /[a-z]_[a-z]+\b(?!\d)/);
  await assertFitsPhones(page);
}

test("search rows show what was paid, due and ruled, and no number is cut", async () => {
  const ruling = { referee: "R", reason: "Agreed", points: [-999999999, 999999999] };
  await daemon.post(`/v1/games/${digestOf("base1000")}/rulings`, JSON.stringify(ruling));
  await onSearch("", async (page) => {
    const { games } = (await daemon.get("/v1/games?limit=1000")).json;
    for (let shown = 50; shown < games.length; shown += 50) {
      await page.click("button", "更多");
      await page.until(async () => (await digestsOn(page)).length > shown);
    }
    await page.see(".final", "裁定 -999999999");
    await assertRowsAreTrue(page);
  });
});

test("so does a dropped file's list", () => onDropped(pageCases, assertRowsAreTrue));
