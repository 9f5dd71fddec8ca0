// Tokens and CORS. The OpenAPI test holds each route's access against the running daemon.
import assert from "node:assert/strict";
import { test } from "node:test";

import { honestGame } from "./games.mjs";
import { withDaemon } from "./harness.mjs";

const { line: game } = await honestGame();
const [reader, uploader] = ["r".repeat(32), "u".repeat(32)];

/** The statuses of an upload, a search and an admin's request. */
async function statuses(daemon, token) {
  const replies = [
    await daemon.post("/v1/games", game, { token }),
    await daemon.get("/v1/games", { token }),
    await daemon.post("/v1/results", "not JSON", { token }),
  ];
  return replies.map((reply) => reply.status);
}

test("each token allows what it is for, and no more", () =>
  withDaemon({ config: `read-token = ${reader}\nupload-token = ${uploader}\n` }, async (daemon) => {
    assert.deepEqual(await statuses(daemon, daemon.token), [200, 200, 400]);
    assert.deepEqual(await statuses(daemon, reader), [401, 200, 401]);
    assert.deepEqual(await statuses(daemon, uploader), [200, 401, 401]);
    for (const token of [null, "wrong", daemon.token.slice(0, -1), `${daemon.token}0`]) {
      assert.deepEqual(await statuses(daemon, token), [401, 401, 401]);
    }
    const { headers, json } = await daemon.get("/v1/games", { token: null });
    assert.equal(headers.get("www-authenticate"), "Bearer");
    assert.equal(headers.get("content-type"), "application/problem+json");
    assert.deepEqual([json.status, json.title], [401, "Unauthorized"]);
  }));

test("--public opens reading, and never ruling", () =>
  withDaemon({ args: ["--public"] }, async (daemon) => {
    assert.deepEqual(await statuses(daemon, null), [200, 200, 401]);
  }));

test("only the named origins may call from a browser", async () => {
  const from = (origin) => ({ token: null, headers: { origin } });
  const allowed = (reply) => reply.headers.get("access-control-allow-origin");
  await withDaemon({ config: "cors-origin = https://play.example/\n" }, async (daemon) => {
    const preflight = await daemon.request("OPTIONS", "/v1/games", from("https://play.example"));
    assert.deepEqual([preflight.status, allowed(preflight)], [204, "https://play.example"]);
    assert.match(preflight.headers.get("access-control-allow-headers"), /Authorization.*Content-Encoding/);
    assert.equal(allowed(await daemon.post("/v1/games", game, from("https://play.example"))), "https://play.example");
    assert.equal(allowed(await daemon.get("/v1/games", from("https://play.example"))), "https://play.example");
    for (const origin of ["https://play.example.evil.example", "https://play.exam", "http://play.example", "null"]) {
      assert.equal(allowed(await daemon.request("OPTIONS", "/v1/games", from(origin))), null);
    }
  });
  await withDaemon({}, async (daemon) => {
    assert.equal(allowed(await daemon.get("/healthz", from("https://play.example"))), null);
  });
});
