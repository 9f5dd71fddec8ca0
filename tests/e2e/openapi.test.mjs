// schema/openapi.json against what the daemon really takes and sends. A unit test holds it against the route table.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { Validator } from "@seriousme/openapi-schema-validator";
import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020.js";

import { vectorGames } from "./games.mjs";
import { root, startDaemon, vectorHost, vectorPath } from "./harness.mjs";

const read = (name) => JSON.parse(readFileSync(join(root, "schema", name), "utf8"));
const description = read("openapi.json");
const schemaFiles = readdirSync(join(root, "schema")).filter((name) => name.endsWith(".schema.json"));
const ajv = addFormats(new Ajv({ strict: false }));
for (const name of [...schemaFiles, "openapi.json"]) ajv.addSchema({ ...read(name), $id: name });

const operations = Object.entries(description.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ name: `${method.toUpperCase()} ${path}`, operation })),
);
const succeeded = new Set();
let daemon;
before(async () => (daemon = await startDaemon()));
after(() => daemon.stop());

/** The place in the description that the steps lead to, through any $ref: {value, pointer}. */
function locate(...steps) {
  let [value, pointer] = [description, "#"];
  for (const step of steps) {
    assert.ok(step in value, `${pointer} has no ${step}`);
    [value, pointer] = [value[step], `${pointer}/${encodeURIComponent(String(step).replaceAll("/", "~1"))}`];
    if (value.$ref?.startsWith("#")) ({ value, pointer } = locate(...value.$ref.split("/").slice(1)));
  }
  return { value, pointer };
}

function assertFits(value, { pointer }) {
  const validate = ajv.getSchema(`openapi.json${pointer}/schema`);
  assert.ok(validate(value), `${pointer}: ${ajv.errorsText(validate.errors)}`);
}

/** Sends a request, and requires the status, and that both sides are as described. */
async function call(status, name, { part, query = {}, body, token } = {}) {
  const [method, path] = name.split(" ");
  const at = (...steps) => locate("paths", path, method.toLowerCase(), ...steps);
  const target = `${path.replace(/\{\w+\}/, part)}?${new URLSearchParams(query)}`;
  const reply = await daemon.request(method, target, { body, token });
  assert.equal(reply.status, status, `${name}: ${reply.text.slice(0, 300)}`);
  const type = reply.headers.get("content-type").split(";")[0];
  const content = (...steps) => at("responses", status, "content", ...steps);
  if (!("*/*" in content().value)) assertFits(reply.json ?? reply.text, content(type));
  if (status >= 300) return reply.json;
  if (body?.constructor === Object) assertFits(body, at("requestBody", "content", "application/json"));
  const parameters = (at().value.parameters ?? []).map((_, i) => at("parameters", i).value.name);
  for (const parameter of Object.keys(query)) assert.ok(parameters.includes(parameter), `${name}: ${parameter}`);
  succeeded.add(name);
  return reply.json;
}

test("it is valid OpenAPI", async () => {
  const validator = new Validator();
  // The other files only have to exist here; Ajv compiles them, and follows references into them, for the test below.
  for (const name of schemaFiles) await validator.addSpecRef({ type: "object" }, name);
  const shallow = JSON.parse(JSON.stringify(description).replaceAll(/(\.schema\.json)#[^"]*/g, "$1"));
  assert.deepEqual(await validator.validate(shallow), { valid: true });
});

test("a request with no token gets 401 exactly where it says so", async () => {
  for (const { name, operation } of operations) {
    const [method, path] = name.split(" ");
    const { status } = await daemon.request(method, path.replace(/\{\w+\}/, "0".repeat(64)), { token: null });
    assert.equal(status === 401, ["read", "confidential", "referee", "admin"].includes(operation["x-access"]), name);
  }
  await call(401, "GET /v1/games", { token: null });
});

test("every operation answers as described", async () => {
  const games = await vectorGames();
  const { record, verdict } = games.find((game) => game.verdict.status === "flagged" && game.record.event);
  const [{ event }, game, all] = [record, { part: verdict.digest }, readFileSync(vectorPath("games"))];
  const nothing = { part: "0".repeat(64) };
  await call(200, "POST /v1/games", { body: record, query: { lang: "zh-Hans" } });
  await call(422, "POST /v1/games", { body: all });
  await call(422, "POST /v1/games", { body: "" });
  await call(413, "POST /v1/games", { body: "{}".repeat(10001) });
  await call(200, "POST /v1/verify", { body: all });
  await call(200, "POST /v1/replay", { body: record, query: { number: 1 } });
  await call(422, "POST /v1/replay", { body: "{}" });
  await call(200, "GET /v1/games", { query: { event, host: vectorHost, limit: 3 } });
  await call(400, "GET /v1/games", { query: { limit: "many" } });
  for (const win of ["4s", "7s"]) {
    await call(200, "POST /v1/score", { body: { wild: "9s", hand: "123456m55789p23s", win } });
  }

  const signed = { referee: "裁判", reason: "seen on video" };
  const forfeit = { points: [0, -2], forfeit: true, forfeited_by: 1 };
  for (const decision of [{ exclude: true }, forfeit, { points: [2, -2] }, { accept: true }]) {
    await call(201, "POST /v1/games/{digest}/rulings", { ...game, body: { ...signed, ...decision } });
  }
  await call(422, "POST /v1/games/{digest}/rulings", { ...game, body: signed });
  for (const part of ["", "/record", "/replay", "/receipt"]) {
    await call(200, `GET /v1/games/{digest}${part}`, game);
    await call(404, `GET /v1/games/{digest}${part}`, nothing);
  }
  const players = [{ account: "007" }, { account: "8", name: "王芳" }];
  const results = [{ id: "forfeit", event, started: record.started, players, points: [8, -8], ...signed }];
  await call(409, "POST /v1/results", { body: { results } });
  await call(201, "POST /v1/results", { body: { results, distinct_accounts: true } });
  await call(200, "POST /v1/settings", { body: { event, rank_by: "won,points", timezone: "Asia/Shanghai" } });
  await call(200, "GET /v1/settings", { query: { event } });
  const bye = { ...results[0], id: "bye", round: 1, players: [players[1]], points: [4] };
  await call(201, "POST /v1/results", { body: { results: [bye] } });
  for (const terms of [
    { kind: "penalty", account: "8", points: 2 },
    { kind: "disqualification", account: "007", opponents: "win" },
    { kind: "withdrawal", id: "forfeit" },
  ]) {
    await call(201, "POST /v1/directives", { body: { event, ...terms, ...signed } });
  }
  await call(200, "GET /v1/events");
  await call(200, "GET /v1/games/{digest}/counting", game);
  const sheet = "id,started,account1,points1,account2,points2\nt1,2027-03-01 20:00,1,8,2,-8\n";
  await call(200, "POST /v1/sheets/results", { body: sheet, query: { event, ...signed, timezone: "+08:00" } });
  await call(422, "POST /v1/sheets/results", { body: sheet });
  await call(200, "POST /v1/sheets/roster", { body: "account\n007\n" });
  await call(409, "POST /v1/tables", { body: { event }, query: { shown: "1" } });
  await call(200, "GET /v1/standings", { query: { event, accept: "aborted", games: "held" } });
  await call(200, "POST /v1/standings", { body: { event, host: [vectorHost], roster: [{ account: "007" }] } });

  await call(409, "POST /v1/tables", { body: { event } });
  const { id } = await call(201, "POST /v1/tables", { body: { event, allow_held: true, rules: { base: 1 } } });
  await call(200, "GET /v1/tables", { query: { event } });
  for (const part of ["", "/table.json", "/table.csv", "/table.html", "/certificate", "/bundle"]) {
    await call(200, `GET /v1/tables/{id}${part}`, { part: id });
    await call(404, `GET /v1/tables/{id}${part}`, nothing);
  }
  const referee = await call(201, "POST /v1/referees", { body: { name: "王芳" } });
  await call(200, "GET /v1/whoami", { token: referee.token });
  await call(200, "GET /v1/games/{digest}/notes", game);
  await call(200, "POST /v1/referees/{id}/revoke", { part: referee.id });
  await call(200, "GET /v1/referees");
  await call(200, "POST /v1/erasures", { body: { account: record.players[0].account, reason: "Asked" } });
  await call(200, "GET /v1/erasures");
  await call(200, "GET /v1/standings.xlsx", { query: { event } });
  await call(200, "POST /v1/standings.xlsx", { body: { event } });
  for (const part of ["table.xlsx", "files.zip"]) await call(200, `GET /v1/tables/{id}/${part}`, { part: id });
  const link = { part: (await call(201, "POST /v1/links", { body: { table: id } })).link };
  await call(200, "GET /v1/links", { query: { event } });
  for (const part of ["", "/rows", "/files.zip"]) await call(200, `GET /v1/published/{link}${part}`, link);
  await call(200, "GET /v1/published/{link}/qr.svg", { ...link, query: { site: daemon.url } });
  await call(200, "POST /v1/links/{link}/revoke", link);
  await call(200, "GET /v1/changes", { query: { after: 0, limit: 1000, wait: 1 } });
  await call(200, "GET /v1/audit", { query: { event } });
  await call(200, "GET /v1/audit", { query: { event, csv: "owed" } });
  await call(200, "GET /v1/audit.xlsx", { query: { event } });
  await call(200, "GET /v1/player", { query: { account: record.players[0].account } });
  await call(200, "GET /v1/consistency", { query: { from: 3, to: 20 } });
  await call(200, "GET /games/{digest}", game);
  await call(200, "GET /games/{digest}/", game);
  await call(404, "GET /games/{digest}", nothing);
  await call(200, "GET /assets/{name}", { part: "site.js" });
  for (const path of ["/v1/key", "/v1/checkpoint", "/", "/healthz", "/readyz", "/metrics"]) {
    await call(200, `GET ${path}`);
  }
  assert.deepEqual([...succeeded].sort(), operations.map(({ name }) => name).sort());
});
