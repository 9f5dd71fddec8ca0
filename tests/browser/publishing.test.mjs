// What leaves the organiser's hands: a players' link on a phone, its QR code, a referee's token, and the workbooks.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { attest, certify, eventGames, result, rule, upload, verifierKey } from "../e2e/events.mjs";
import { jinhua, run, startDaemon, temporaryFile, temporaryFolder } from "../e2e/harness.mjs";
import { assertFitsWidth, enterToken, launchChromium, PHONE, withPage } from "./chromium.mjs";
import { click } from "./desk.mjs";

const AWKWARD_ACCOUNTS = ["=1+1", "_x0041_", "<r>x</r>", "12345678901234567890123456789012"];

let browser, daemon, table, player, link;
before(async () => {
  [browser, daemon] = await Promise.all([launchChromium(), startDaemon()]);
  const records = await eventGames("春季赛", 2);
  const [game] = await upload(daemon, records);
  player = records[0].players[0].account;
  await rule(daemon, game, { points: [16, -16] });
  await attest(daemon, ...AWKWARD_ACCOUNTS.map((account, i) => result("春季赛", `r${i}`, ["007", account], 500)));
  await attest(daemon, result("春季赛", "paper", [player, "007"], 3));
  await attest(daemon, { ...result("春季赛", "bye", [player], 7), points: [7] });
  const penalty = { event: "春季赛", kind: "penalty", account: player, points: 5, referee: "李明", reason: "迟到" };
  assert.equal((await daemon.post("/v1/directives", penalty)).status, 201);
  table = await certify(daemon, "春季赛", "--xlsx", join(daemon.data, "table.xlsx"), "--lang", "zh-Hans");
  link = (await daemon.jinhua(["publish", "--table", table.id])).stdout.trim();
});
after(() => Promise.all([browser.close(), daemon.stop()]));

test("on a phone a player finds their row, sees what adds up to it, and saves a proof that checks", async () => {
  await withPage(browser, link, { ...PHONE, locale: "zh-CN" }, async (page) => {
    await page.getByLabel("查找你的姓名或账号").waitFor();
    await assertFitsWidth(page);
    await page.getByLabel("查找你的姓名或账号").fill(player);
    await page.locator("tbody a").first().click();
    await page.getByText("总分").waitFor();
    const points = (await page.locator(".points-line b").allTextContents()).map(Number);
    const total = points.pop();
    assert.ok([16, 3, 7, -5].every((one) => points.includes(one)), String(points));
    assert.equal(
      points.reduce((sum, one) => sum + one),
      total,
    );
    await page.getByText("裁判的理由").first().click();
    await page.getByText("Heard both players").waitFor();
    await assertFitsWidth(page);

    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("下载证据包").click()]);
    const saved = join(temporaryFolder(), download.suggestedFilename());
    await download.saveAs(saved);
    assert.match((await jinhua(["check", "--key", await verifierKey(daemon), saved])).stdout, /Good bundle/);
    await page.getByText("查看对局").first().click();
    await page.waitForURL(/games\//);
  });
});

test("the QR code reads as the link", async () => {
  const path = join(temporaryFolder(), "qr.svg");
  await daemon.jinhua(["publish", "--table", table.id, "--qr", path]);
  const page = await browser.newPage();
  await page.setContent(readFileSync(path, "utf8"));
  const picture = temporaryFile("qr.png", await page.screenshot());
  await page.close();
  assert.equal((await run("zbarimg", ["--raw", "--quiet", "--nodbus", picture])).stdout.trim(), link);
});

test("the admin makes and revokes a referee's token", async () => {
  await withPage(browser, `${daemon.url}/?page=referees`, {}, async (page) => {
    await enterToken(page, daemon.token);
    await page.getByLabel("Name").fill("王芳");
    await page.getByText("Make a token").click();
    const token = await page.locator("input[name=token]").inputValue();
    assert.equal((await daemon.get("/v1/whoami", { token })).json.referee, "王芳");
    await click(page, "Revoke");
    await click(page.getByRole("dialog"), "Revoke");
    await page.getByText("Revoked").waitFor();
    assert.equal((await daemon.get("/v1/whoami", { token })).status, 401);
  });
});

test("LibreOffice finds the standings first, under Chinese headings, with accounts as text", async () => {
  const folder = temporaryFolder();
  const live = join(folder, "live.xlsx");
  await daemon.jinhua(["standings", "--event", "春季赛", "--xlsx", live, "--lang", "zh-Hans"]);
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  const quotingText = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true";
  const books = [live, join(daemon.data, "table.xlsx")];
  await run("soffice", [profile, "--headless", "--convert-to", quotingText, "--outdir", folder, ...books]);
  for (const name of ["live.csv", "table.csv"]) {
    const sheet = readFileSync(join(folder, name), "utf8");
    assert.match(sheet, /^"名次","账号",.*\n1,"007","Player 007",1997,5,/);
    for (const account of AWKWARD_ACCOUNTS) assert.ok(sheet.includes(`,"${account}",`), account);
  }
  const { stdout: cells } = await run("unzip", ["-p", live, "xl/worksheets/*", "xl/shared*"]);
  assert.deepEqual(cells.match(/是否计入|项目/g), ["是否计入"]);
});

test("a corrected table's page says so, and leads to the new one", async () => {
  await attest(daemon, result("春季赛", "late", ["007", "late"], 1));
  const { id } = await certify(daemon, "春季赛", "--supersedes", table.id);
  const next = (await daemon.jinhua(["publish", "--table", id])).stdout.trim();
  await withPage(browser, link, PHONE, async (page) => {
    await page.getByText("Open the corrected table").click();
    await page.getByText("Certified on").waitFor();
    assert.equal(page.url(), next);
  });
});
