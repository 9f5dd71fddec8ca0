// The pages of support staff and referees: search, files, standings, rulings and certifying.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { gameNamed, games } from "../e2e/disputes.mjs";
import { jinhua, startDaemon, temporaryFolder, vectorPath, withDaemon } from "../e2e/harness.mjs";
import { assertFitsWidth, enterToken, launchChromium, PHONE, rowsIn, withPage } from "./chromium.mjs";
import { click } from "./desk.mjs";

const [daemon, browser] = await Promise.all([startDaemon(), launchChromium()]);
after(() => Promise.all([daemon.stop(), browser.close()]));
await daemon.jinhua(["upload", vectorPath("games")]);

async function foundDigests(page) {
  await page.locator("form:not([aria-busy])").waitFor();
  return page.locator("a.game").evaluateAll((links) => links.map(({ href }) => href.slice(-64)));
}

test("the page asks for a token until it is right, and never puts it in a URL", () =>
  withPage(browser, daemon.url, { refusals: [401] }, async (page, requested) => {
    await enterToken(page, "wrong");
    await page.getByText("did not accept that token").waitFor();
    await enterToken(page, ` ${daemon.token} `);
    assert.equal((await foundDigests(page)).length, 50);
    await page.reload();
    await page.locator("a.game").first().waitFor();
    assert.ok(![...requested, page.url()].some((url) => url.includes(daemon.token)));

    await click(page, "Forget the token");
    await click(page.getByRole("dialog"), "Cancel");
    await page.getByText("This needs a token").waitFor();
  }));

test("a public daemon asks for no token", () =>
  withDaemon({ args: ["--public"] }, (open) =>
    withPage(browser, open.url, {}, (page) => page.getByText("No game matches.").waitFor()),
  ));

test("games are found by name, day and status, a page at a time", () =>
  withPage(browser, daemon.url, PHONE, async (page) => {
    await enterToken(page, daemon.token);
    await click(page, "Show more");
    await page.locator("a.game").nth(99).waitFor();
    assert.equal(new Set(await foundDigests(page)).size, 100);
    await assertFitsWidth(page);

    const { record, verdict } = gameNamed("a-0003");
    const day = new Date(record.started).toLocaleDateString("sv", { timeZone: "Asia/Shanghai" });
    await page.getByLabel("Name").fill(` ${record.players[0].name} `);
    for (const label of ["From", "To"]) await page.getByLabel(label, { exact: true }).fill(day);
    await click(page, "Only those with findings");
    const query = {
      name: record.players[0].name,
      order: "started",
      status: "flagged",
      from: `${day}T00:00:00+08:00`,
      to: `${day}T23:59:59.999+08:00`,
    };
    const expected = (await daemon.get(`/v1/games?${new URLSearchParams(query)}`)).json.games.map(
      ({ digest }) => digest,
    );
    assert.deepEqual(await foundDigests(page), expected);

    await page.locator(`a[href$="${verdict.digest}"]`).click();
    await page.getByText("got 8 less than was due").waitFor();
    await page.goBack();
    await page.locator("a.game").first().waitFor();
    assert.deepEqual(await foundDigests(page), expected);
  }));

test("a dropped or chosen file is verified and replayed", () =>
  withPage(browser, `${daemon.url}/?page=verify`, {}, async (page) => {
    const text = [gameNamed("a-0004").text, "[1]", gameNamed("a-0003").text].join("\r\n");
    await page.getByLabel("Drop a log file").setInputFiles({ name: "三局.gz", mimeType: "", buffer: gzipSync(text) });
    await enterToken(page, daemon.token);
    await page.getByText("Records in 三局.gz: 3. Verified: 1.").waitFor();
    await page.getByRole("button", { name: "a-0003" }).click();
    await page.getByText("got 8 less than was due").waitFor();

    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "one.json"));
      return transfer;
    }, gameNamed("a-0004").text);
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await page.getByRole("heading", { name: "Every move was legal" }).waitFor();
  }));

test("a referee rules on a held game, certifies the table and saves a bundle that checks", async () => {
  const { event, rules } = gameNamed("a-0003").record;
  const isAlike = ({ record }) => record.event === event && JSON.stringify(record.rules) === JSON.stringify(rules);
  const clean = games.find((game) => isAlike(game) && game.verdict.status === "verified");
  await withDaemon({}, async (own) => {
    await own.post("/v1/games", `${clean.text}\n${gameNamed("a-0003").text}`);
    await withPage(browser, `${own.url}/?page=standings`, {}, async (page) => {
      await enterToken(page, own.token);
      await page.getByRole("heading", { name: "Held games · 1" }).waitFor();
      await click(page, "Certify this table");
      await page.locator(".notice.bad").getByText("held").waitFor();

      await page.getByText("Rule on this game").click();
      await page.getByLabel("Count other points").check();
      for (const [seat, points] of ["500", "-500"].entries()) await page.getByLabel("Points of").nth(seat).fill(points);
      await page.getByLabel("Referee", { exact: true }).fill("R1");
      await page.getByLabel("Reason").fill("<b>Both agreed</b>");
      await click(page, "Enter the ruling");
      await page.getByRole("heading", { name: "Held games · 0" }).waitFor();
      await page.locator("table").waitFor();
      const { standings } = (await own.get(`/v1/standings?event=${encodeURIComponent(event)}`)).json;
      assert.ok(standings[0].points > 400);
      assert.deepEqual(
        (await rowsIn(page, "table")).map((cells) => Number(cells[2])),
        standings.map(({ points }) => points),
      );

      await click(page, "Certify this table");
      await click(page, "Certify");
      await page.getByText("Single files").click();
      const [download] = await Promise.all([page.waitForEvent("download"), click(page, "bundle.tar.zst")]);
      const path = join(temporaryFolder(), download.suggestedFilename());
      await download.saveAs(path);
      const checked = await jinhua(["check", "--key", (await own.get("/v1/key")).text.trim(), path]);
      assert.equal(checked.status, 0, checked.stdout + checked.stderr);

      await page.goto(`${own.url}/games/${gameNamed("a-0003").verdict.digest}`);
      await page.getByText("<b>Both agreed</b>").waitFor();
      await page.getByText("Rule on this game").click();
      await page.getByLabel("Referee", { exact: true }).fill("R2");
      await page.getByLabel("Reason").fill("On appeal");
      await click(page, "Enter the ruling");
      await page.getByText("Earlier ruling by R1 (name entered by the organiser), now replaced").waitFor();
    });
  });
});
