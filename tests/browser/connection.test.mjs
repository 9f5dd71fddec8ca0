// The pages on a connection that is slow, breaks off, or has a proxy answer in the daemon's place.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { servePageCases } from "./cases.mjs";
import { enterToken, launchChromium, PHONE, withPage } from "./chromium.mjs";
import { click } from "./desk.mjs";

const [{ daemon, linkTo }, browser] = await Promise.all([servePageCases(), launchChromium()]);
after(() => Promise.all([daemon.stop(), browser.close()]));

const OPTIONS = { ...PHONE, refusals: [401, 502, "ERR_FAILED"] };
const onPage = (query, use) => withPage(browser, `${daemon.url}/?lang=zh-Hans${query}`, OPTIONS, use);

async function signIn(page) {
  await enterToken(page, daemon.token);
  await page.locator("a.game").first().waitFor();
}

/** Holds back the next such request, and gives the function that lets it go. */
async function holdNext(page, pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()).catch(() => {}), { times: 1 });
  return release;
}

test("a second search replaces one that is under way", () =>
  onPage("", async (page) => {
    await signIn(page);
    const release = await holdNext(page, /v1\/games\?/);
    for (const id of ["penalty", "rake"]) {
      await page.locator("[name=id]").fill(id);
      await page.locator("[name=id]").press("Enter");
      if (id === "penalty") await page.getByText("处理中…").waitFor();
    }
    await page.locator("a.game", { hasText: "rake" }).waitFor();
    release();
    await page.evaluate(() => fetch("v1/key"));
    assert.equal(await page.locator("a.game", { hasText: "penalty" }).count(), 0);
  }));

test("a score that comes after the hand was changed is not shown", () =>
  onPage("&page=calculator&wild=9s&hand=123456m789p2349s&win=9s", async (page) => {
    await page.locator(".won").waitFor();
    const release = await holdNext(page, /v1\/score/);
    await page.locator("button.primary").click();
    await page.getByText("处理中…").waitFor();
    await page.locator("[name=dealer]").check();
    const answered = page.waitForEvent("requestfinished");
    release();
    await answered;
    await page.evaluate(() => fetch("v1/key"));
    assert.equal(await page.locator(".won").count(), 0);
  }));

const FAILURES = [
  [(route) => route.abort(), "服务器没有响应"],
  [(route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" }), "网站暂时无法响应（错误 502）"],
  [(route) => route.fulfill({ body: '{"games": [' }), "服务器没有响应"],
];

test("each request that fails says so in the reader's language, and can be repeated", () =>
  onPage("", async (page) => {
    await signIn(page);
    const requests = [
      [/words\.json/, page.url(), "a.game"],
      [/v1\/games\?/, page.url(), "a.game"],
      [/v1\/events/, `${daemon.url}/?page=standings`, "form"],
      [/words\.json/, linkTo("rake"), ".headline"],
      [/replay/, linkTo("rake"), ".headline"],
    ];
    for (const [index, [pattern, url, content]] of requests.entries()) {
      const [fail, message] = FAILURES[index % FAILURES.length];
      await page.route(pattern, fail, { times: 1 });
      await page.goto(url);
      await page.getByText(message).waitFor();
      await click(page, "重试");
      await page.locator(content).first().waitFor();
    }
  }));

test("a request that hangs can be repeated, and a page whose script never comes is not blank", () =>
  onPage("", async (page) => {
    await signIn(page);
    await page.clock.install();
    await holdNext(page, /v1\/games\?/);
    await page.locator("button.primary").click();
    await page.clock.fastForward(10_000);
    await click(page, "重试");
    await page.locator("a.game").first().waitFor();

    await page.route(/site\.js/, (route) => route.abort(), { times: 1 });
    await page.reload();
    await page.getByRole("link", { name: "重试" }).click();
    await page.locator("a.game").first().waitFor();
  }));

test("a page that is asked for again is shown once, though the first answer comes after all", () =>
  onPage("", async (page) => {
    await signIn(page);
    const { event } = (await daemon.get("/v1/events")).json.events[0];
    const { link } = (await daemon.post("/v1/links", { standings: { event } })).json;
    await page.clock.install();
    const pages = [[/rows/, `table=${link}`], [/v1\/events/, "page=standings"], [/v1\/referees/, "page=referees"]];
    for (const [pattern, query] of pages) {
      const [release, asked] = [await holdNext(page, pattern), page.waitForRequest(pattern)];
      await page.goto(`${daemon.url}/?${query}`);
      const first = await asked;
      await page.clock.fastForward(10_000);
      await click(page, "重试");
      await page.locator("main input").first().waitFor({ state: "attached" });
      release();
      assert.ok(!(await first.response()), `${query}: the first request went on`);
    }
  }));

test("the prompt says who needs a token, and one that is refused is forgotten", () =>
  withPage(browser, daemon.url, OPTIONS, async (page) => {
    await page.getByText("ask whoever runs this site").waitFor();
    await page.getByText("Players need no token").waitFor();
    await enterToken(page, "wrong");
    await page.getByText("did not accept that token").waitFor();
    assert.equal(await page.evaluate(() => sessionStorage.getItem("jinhua.token")), "");
    await click(page, "Cancel");
    await click(page, "Try again");
    await signIn(page);
  }));
