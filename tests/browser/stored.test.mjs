// Whose word a stored game's page rests on, and what is left of it once its moves are gone.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { eventGames, rule, upload } from "../e2e/events.mjs";
import { jinhuad, startDaemon, storeArguments, vectorLines } from "../e2e/harness.mjs";
import { asHostSigned } from "../e2e/host_signed.mjs";
import { openBrowser } from "./driver.mjs";
import { assertFitsPhones } from "./fit.mjs";

const [daemon, browser] = await Promise.all([startDaemon(), openBrowser()]);
after(() => Promise.all([daemon.stop(), browser.close()]));
const cases = (await vectorLines("pages")).map((line) => JSON.parse(line));
const caseNamed = (name) => cases.find(({ id }) => id === name);
const linkTo = ({ verdict }) => `${daemon.url}/games/${verdict.digest}?lang=zh-Hans`;

test("a ruling says when its referee's name was only typed", async () => {
  const [game] = await upload(daemon, await eventGames("ruled", 1));
  await rule(daemon, game, { exclude: true });
  const { token } = (await daemon.post("/v1/referees", { name: "王芳" })).json;
  await daemon.post(`/v1/games/${game.verdict.digest}/rulings`, { accept: true, reason: "复核" }, { token });
  await browser.visit(linkTo(game), async (page) => {
    await page.see(".answer .notice");
    const [own, typed] = await page.all(".answer .notice .strong", "innerText");
    assert.equal(own, "裁判 王芳 的裁定");
    assert.match(typed, /李明（姓名由主办方填写）/);
  });
});

test("a fine that only the host signed does not say that the player cheated", async () => {
  const [game] = await upload(daemon, [asHostSigned(caseNamed("penalty"))]);
  await browser.visit(linkTo(game), async (page) => {
    await page.see(".headline", "归咎于張偉，并在这一局扣了 16 分");
    assert.doesNotMatch(await page.text(".headline"), /违规/);
  });
});

test("a pruned game still shows its verdict and ruling, and a fine is still no short payment", async () => {
  const backdated = (id) => asHostSigned({ ...caseNamed(id), id: `old-${id}`, started: "2020-01-01T00:00:00Z" });
  const [underpaid, fined] = await upload(daemon, ["two-under", "penalty"].map(backdated));
  await rule(daemon, underpaid, { points: [16, -16] });
  const store = await storeArguments(daemon.data);
  const { status, stderr } = await jinhuad(["prune", ...store, "--held", "--before", "2021-01-01T00:00:00Z"]);
  assert.equal(status, 0, stderr);
  const use = async (page) => {
    await page.see(".notice", "无法回放");
    await page.see(".headline", "少了 20 分");
    await page.see(".answer .notice", "+16");
    assert.deepEqual((await page.rows(".balance"))[0].slice(1), ["+24", "+44", "-20"]);
    assert.deepEqual(await page.all("a[download]", "download"), ["old-two-under.receipt"]);
    await assertFitsPhones(page);
    await page.goto(linkTo(fined));
    await page.see(".answer .finding", "扣了張偉 16 分");
    assert.doesNotMatch(await page.text(".headline"), /少了/);
  };
  await browser.visit(linkTo(underpaid), use, { refusals: [410] });
});

test("an erased game says so, and a published table says why a game is held", async () => {
  const event = "erasing";
  const [played, faulty] = await eventGames(event, 2, "--seed", "erasing");
  const renamed = (record) => Object.assign(record.players[0], { account: "leaver", name: "要走的人" });
  const opponent = played.players[1].account;
  const cutShort = { ...faulty, players: [played.players[1], { account: "stayer", name: "留下" }], hands: 3 };
  const [game] = await upload(daemon, [asHostSigned(played, renamed), asHostSigned(cutShort)]);
  const { link } = (await daemon.post("/v1/links", { standings: { event } })).json;
  const erasure = await daemon.post("/v1/erasures", { account: "leaver", reason: "asked", confirm: true });
  assert.ok(erasure.status < 300, erasure.text);
  const use = async (page) => {
    await page.see(".notice", "抹除");
    assert.doesNotMatch(await page.text("main"), /重试|无法回放/);
    await page.evaluate((token) => sessionStorage.setItem("jinhua.token", token), daemon.token);
    const lists = [
      [`event=${event}`, "a.game", "应得"],
      [`table=${link}&account=${opponent}`, ".published-entry .badge", "有问题"],
      [`page=standings&event=${event}`, ".desk table", opponent],
      [`page=player&account=${opponent}&event=${event}`, "a.game", "应得"],
    ];
    for (const [query, ...answer] of lists) {
      await page.goto(`${daemon.url}/?lang=zh-Hans&${query}`);
      await page.see(...answer);
      assert.doesNotMatch(await page.text("main"), /leaver|要走的人|null|undefined/);
      await assertFitsPhones(page);
    }
  };
  await browser.visit(linkTo(game), use, { refusals: [410] });
});
