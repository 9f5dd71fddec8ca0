// What other programs rightly expect: of HTTP, of TLS, of gzip and of metrics.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { honestGame } from "./games.mjs";
import { jinhua, jsonLines, run, startDaemon, until, withDaemon } from "./harness.mjs";
import { newCertificate } from "./mocks.mjs";
import { exchange, head, open, parseReplies } from "./sockets.mjs";

const { line: game } = await honestGame();
const size = Buffer.byteLength(game);
const last = "Connection: close";
const statuses = async (...parts) => (await exchange(daemon, ...parts)).map((reply) => reply.status);

let daemon;
before(async () => (daemon = await startDaemon({ args: ["--proxy", "127.0.0.1"] })));
after(() => daemon.stop());

test("chunk extensions are ignored", async () => {
  const start = head("POST /v1/games", "Transfer-Encoding: chunked", last);
  const body = `${size.toString(16)};signature="${"a".repeat(200)}"\r\n${game}\r\n0 ; last\r\n\r\n`;
  assert.deepEqual(await statuses(start, body), [200]);
  assert.deepEqual(await statuses(start, `1;${"a".repeat(5000)}`), [400]);
});

test("an empty line before a request is ignored, however it arrives", async () => {
  const post = head("POST /v1/games", `Content-Length: ${size}`) + game;
  assert.deepEqual(await statuses(`\r\n${post}\r\n${post}\r\n${head("GET /healthz", last)}`), [200, 200, 200]);
  const socket = await open(daemon);
  socket.write(`${head("GET /healthz")}\r`);
  await until(() => socket.text);
  socket.write(`\n${head("GET /healthz", last)}`);
  assert.deepEqual(parseReplies(await socket.received).map((reply) => reply.status), [200, 200]);
  assert.deepEqual(await statuses("\r\n".repeat(200)), [431]);
});

test("a tab in a header is a space", async () => {
  const token = `Authorization:\tBearer ${daemon.token}\t`;
  assert.deepEqual(await statuses(head("POST /v1/verify", `Content-Length:\t${size}\t`, token, last), game), [200]);
  const start = head("POST /v1/games", "Transfer-Encoding:\tchunked", last);
  assert.deepEqual(await statuses(start, `${size.toString(16)}\r\n${game}\r\n0\r\n\r\n`), [200]);
});

test("HTTP/1.1 needs one Host, and HTTP/1.0 none", async () => {
  for (const hosts of ["", "Host: a\r\nHost: b\r\n", "Host: a b\r\n"])
    assert.deepEqual(await statuses(`GET /healthz HTTP/1.1\r\n${hosts}${last}\r\n\r\n`), [400], hosts);
  assert.deepEqual(await statuses(`GET /healthz HTTP/1.1\r\nhost: [::1]:80\r\n${last}\r\n\r\n`), [200]);
  assert.deepEqual(await statuses("GET /healthz HTTP/1.0\r\n\r\n"), [200]);
});

test("the language with the most weight is chosen", async () => {
  const detail = async (query, headers) => (await daemon.get(`/nowhere${query}`, { headers })).json.detail;
  const cases = {
    "en;q=0.1, zh-CN;q=0.9": "zh-Hans",
    "zh;q=0": "en",
    "fr, zh-CN ; Q=0.25, zh-TW;q=0.3": "zh-Hant",
    "en;q=0.999,zh-TW;q=1.0,zh": "zh-Hant",
  };
  for (const [accepted, lang] of Object.entries(cases))
    assert.equal(await detail("", { "accept-language": accepted }), await detail(`?lang=${lang}`), accepted);
});

test("the last address of the last X-Forwarded-For line is the client, with or without a port", async () => {
  const cases = [
    ["192.0.2.1", "192.0.2.1"],
    ["203.0.113.9,192.0.2.2:4711", "192.0.2.2"],
    ["[2001:db8::3]:4711", "2001:db8::3"],
    ["2001:db8::4", "2001:db8::4"],
    ["unknown", "127.0.0.1"],
  ];
  for (const [number, [value, client]] of cases.entries()) {
    await exchange(daemon, head(`GET /n${number}`, "X-Forwarded-For: 203.0.113.9", `x-forwarded-for: ${value}`, last));
    assert.equal(await until(() => daemon.log.match(`(\\S+) GET /n${number} `)?.[1]), client);
  }
});

test("TLS ends with close_notify, after a reply and after a refusal", async () => {
  const { certificate, key } = await newCertificate();
  await withDaemon({ args: ["--tls-certificate", certificate, "--tls-key", key] }, async ({ port }) => {
    for (const input of [head("GET /healthz", last), head("POST /v1/games", "Content-Length: 99999999999")]) {
      const client = ["s_client", "-quiet", "-msg", "-connect", `127.0.0.1:${port}`];
      const { stdout } = await run("openssl", client, { input });
      assert.match(stdout, /<<< .*close_notify/);
    }
  });
});

test("zeros after gzip data are no record, and other bytes are", async () => {
  for (const zeros of [1, 512, 300000]) {
    const input = Buffer.concat([gzipSync(game), Buffer.alloc(zeros)]);
    assert.equal(jsonLines((await jinhua(["verify", "--json", "-"], { input })).stdout).length, 1);
    assert.equal((await daemon.post("/v1/games", input)).status, 200);
    assert.equal((await daemon.post("/v1/games", Buffer.concat([input, Buffer.from("xyz")]))).status, 422);
  }
});

test("the series that are alerted on start at zero", async () => {
  const { text } = await daemon.get("/metrics");
  for (const code of [500, 503, 507]) {
    for (const labels of ['method="POST",route="/v1/games"', 'method="other",route="other"'])
      assert.ok(text.includes(`jinhua_http_requests_total{${labels},code="${code}"} 0\n`));
  }
});
