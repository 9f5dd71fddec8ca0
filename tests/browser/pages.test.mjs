// What every page is held to, in Chinese on a phone, with the largest points and the longest names.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { after, test } from "node:test";

import { attest, certify, eventGames, result, rule, signedOff, upload } from "../e2e/events.mjs";
import { startDaemon } from "../e2e/harness.mjs";
import { asHostSigned } from "../e2e/host_signed.mjs";
import { unfold } from "./cases.mjs";
import { openBrowser } from "./driver.mjs";
import { assertFitsPhones } from "./fit.mjs";

const EVENT = "春季赛";
const LARGEST = 999_999_999_999;
const RULES = ["base=10000", "dealer_doubles=5", "self_draw_doubles=5"].flatMap((one) => ["--rule", one]);
const NAMES = { "0001": "長".repeat(85), "0002": "W".repeat(256) };
const CODE_OR_NOTATION = /\b([a-z]+(_[a-z]+)+|[1-9]+[mpsz]|undefined|null|NaN)\b|\b[a-z]+=\d|--[a-z]+/g;

/** The first game is also paid as wrongly as a record allows. */
function enlarge({ players, log }, index) {
  for (const player of players) player.name = NAMES[player.account] ?? player.name;
  if (index === 0) log.find(({ act }) => act === "settle").points = [LARGEST, -LARGEST];
}

async function fillStore(daemon) {
  const played = await eventGames(EVENT, 5, "--players", "2", ...RULES);
  const records = played.map((record, index) => asHostSigned(record, (copy) => enlarge(copy, index)));
  const games = await upload(daemon, records);
  await rule(daemon, games[1], { points: [LARGEST, -LARGEST] });
  await attest(daemon, result(EVENT, "paper", ["0001", "0003"], LARGEST));
  const penalty = { event: EVENT, kind: "penalty", account: "0001", points: 1_000_000, ...signedOff };
  assert.equal((await daemon.post("/v1/directives", penalty)).json.stored, "new");
  await daemon.post("/v1/referees", { name: "W".repeat(64) });
  const { id } = await certify(daemon, EVENT, ...RULES);
  const { link } = (await daemon.post("/v1/links", { table: id })).json;
  return { link, digest: games[1].verdict.digest };
}

/** Stands before the daemon. While `isDown`, requests to the API wait until `refuse` answers as a gateway would. */
async function startGateway(daemon) {
  const waiting = [];
  const refuse = () => waiting.splice(0).forEach((answer) => answer.writeHead(502).end("Bad Gateway"));
  const gateway = { isDown: false, waiting, refuse };
  const server = createServer((asked, answer) => {
    if (gateway.isDown && asked.url.startsWith("/v1/")) return waiting.push(answer);
    const { method, headers } = asked;
    const passOn = (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.headers));
    asked.pipe(request(daemon.url + asked.url, { method, headers }, passOn).on("error", () => answer.destroy()));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(gateway, { url: `http://127.0.0.1:${server.address().port}` });
}

const [daemon, browser] = await Promise.all([startDaemon(), openBrowser()]);
after(() => Promise.all([daemon.stop(), browser.close()]));
const [{ link, digest }, gateway] = await Promise.all([fillStore(daemon), startGateway(daemon)]);

/** Each page's address, and something that it shows once it has its answer. */
const PAGES = {
  search: ["?", "a.game"],
  "a game": [`games/${digest}?`, ".board"],
  "the organiser's": [`?page=standings&event=${EVENT}`, ".desk .card"],
  "an account's games": [`?page=standings&event=${EVENT}&account=0001`, ".desk table"],
  "a player's": ["?page=player&account=0001", "a.game"],
  "an audit": ["?page=audit&from=2020-01-01", ".day-bars"],
  "the referees'": ["?page=referees", ".items li"],
  "the calculator": ["?page=calculator&wild=9p&hand=123456789m111s2s&win=2s&base=10000&self_draw_doubles=5", ".sum"],
  "a published table": [`?table=${link}`, "table"],
  "a published player": [`?table=${link}&account=0001`, ".published-entry"],
};

/** Runs in the page. What a reader sees, but for identifiers and addresses that are set apart as such. */
function prose() {
  const codes = [...document.querySelectorAll("code, .published-link")];
  for (const code of codes) code.style.display = "none";
  const text = document.body.innerText;
  for (const code of codes) code.style.display = "";
  return text;
}

async function failAndRetry(page, url) {
  gateway.isDown = true;
  await page.goto(url);
  await page.until(async () => gateway.waiting.length > 0);
  await page.see(".hint", "…");
  await page.until(async () => {
    gateway.refuse();
    return (await page.text(".notice.bad")).includes("网站暂时无法响应（错误 502）");
  });
  gateway.isDown = false;
  gateway.refuse();
  await page.click("button", "重试");
}

for (const [name, [path, answer]] of Object.entries(PAGES)) {
  const use = async (page) => {
    await page.evaluate((token) => sessionStorage.setItem("jinhua.token", token), daemon.token);
    await failAndRetry(page, `${gateway.url}/${path}&lang=zh-Hans`);
    await page.see(answer);
    await unfold(page);
    await page.until(async () => !(await page.text("main")).includes("处理中"));
    assert.deepEqual((await page.evaluate(prose)).match(CODE_OR_NOTATION), null);
    await assertFitsPhones(page);
  };
  test(`${name}: says that it waits and that it failed, tries again, has no code, and fits`, () =>
    browser.visit(`${gateway.url}/?page=verify`, use, { refusals: [502] }));
}
