// What evhttp gets wrong when it is left to itself.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { honestGame } from "./games.mjs";
import { run, startDaemon, temporaryFile, until, withDaemon } from "./harness.mjs";
import { exchange, head, metric, open, parseReplies } from "./sockets.mjs";

const { line: game } = await honestGame();
const length = `Content-Length: ${Buffer.byteLength(game)}`;
const [chunked, last] = ["Transfer-Encoding: chunked", "Connection: close"];
const statusesOf = (replies) => replies.map((reply) => reply.status);

let daemon;
before(async () => (daemon = await startDaemon({ args: ["--max-upload", "1MiB"] })));
after(() => daemon.stop());

test("a 413 arrives as a problem, though the client goes on sending", async () => {
  const body = Buffer.alloc(16 << 20, " ");
  const [reply] = await exchange(daemon, head("POST /v1/games", `Content-Length: ${body.length}`), body);
  assert.deepEqual([reply.status, reply.headers["content-type"]], [413, "application/problem+json"]);
  assert.match(JSON.parse(reply.body).detail, /1048576 bytes/);
});

test("a body that is too large is refused before it is sent", async () => {
  for (const start of [
    head("POST /v1/games", "Content-Length: 1048577"),
    head("POST /v1/games", "Content-Length: 99999999999999999999999", "Expect: 100-continue"),
    `${head("POST /v1/games", chunked)}100001\r\n`,
  ]) {
    assert.deepEqual(statusesOf(await exchange(daemon, start)), [413]);
  }
});

test("an endless chunk-size line or head is cut short", async () => {
  assert.deepEqual(statusesOf(await exchange(daemon, head("POST /v1/games", chunked), "0".repeat(1000))), [400]);
  assert.deepEqual(statusesOf(await exchange(daemon, `GET /${"a".repeat(40000)}`)), [431]);
  assert.deepEqual(statusesOf(await exchange(daemon, `GET / HTTP/1.1\r\n${"a: b\r\n".repeat(200)}`)), [431]);
});

test("a request whose end is in doubt is refused, and nothing after it runs", async () => {
  const hidden = head("GET /healthz");
  for (const start of [
    head("HEAD /healthz", `Content-Length: ${hidden.length}`),
    head("POST /v1/games", "Content-Length: 0", `Content-Length: ${hidden.length}`),
    head("POST /v1/games", chunked, "Content-Length: 0"),
    head("POST /v1/games", "Transfer-Encoding: gzip, chunked"),
    head("POST /v1/games", `Content-Length : ${hidden.length}`),
  ]) {
    assert.deepEqual(statusesOf(await exchange(daemon, start, hidden)), [400], start);
  }
});

test("a reply to HEAD has the length and no body", async () => {
  const socket = await open(daemon);
  socket.write(head("HEAD /healthz") + head("GET /healthz", last));
  const [first, second] = parseReplies(await socket.received, { head: true });
  assert.deepEqual([first.status, first.headers["content-length"]], [200, "3"]);
  assert.deepEqual([second.status, second.body], [200, "ok\n"]);
});

test("OPTIONS and wrong methods say what is allowed", async () => {
  const [options, wrong, unknown, nowhere] = await exchange(
    daemon, head("OPTIONS /v1/games"), head("DELETE /v1/games"), head("BREW /healthz"), head("GET /v1/game", last),
  );
  assert.deepEqual(statusesOf([options, wrong, unknown, nowhere]), [204, 405, 405, 404]);
  assert.equal(options.headers.allow, "GET, HEAD, POST, OPTIONS");
  assert.equal(unknown.headers.allow, "GET, HEAD, OPTIONS");
});

test("chunks, 100-continue, pipelining and a half-closed connection all work", async () => {
  const bytes = Buffer.from(game);
  const chunks = [bytes.subarray(0, 7), bytes.subarray(7), ""].flatMap((part) => [
    `${part.length.toString(16)}\r\n`, part, "\r\n",
  ]);
  const socket = await open(daemon, { allowHalfOpen: true });
  socket.write(head("POST /v1/games", chunked, "Expect: 100-continue"));
  await until(() => socket.text.includes("100 Continue"));
  for (const part of chunks) socket.write(part);
  socket.end(head("POST /v1/games", length) + game + head("GET /healthz", last));
  assert.deepEqual(statusesOf(parseReplies(await socket.received)), [100, 200, 200, 200]);
});

test("what a client sends while it leaves its reply untaken is not buffered", async (t) => {
  const body = "1 ".repeat(10000);
  const request = head("POST /v1/games", `Content-Length: ${body.length}`) + body;
  const socket = (await open(daemon)).pause();
  t.after(() => socket.destroy());
  socket.write(request.repeat(12));
  socket.write(Buffer.alloc(64 << 20, request));
  let before;
  await until(async () => {
    await sleep(500);
    return before === (before = await metric(daemon, 'jinhua_uploaded_records_total{outcome="refused"}')) && before;
  });
  assert.ok(socket.writableLength > 0, "the daemon took all that was sent");
  assert.ok((await metric(daemon, "jinhua_queued_bytes")) < 16 << 20);
});

test("clients that leave in the middle harm nothing", async () => {
  for (const cut of [10, 100, 1000, Infinity]) {
    const socket = await open(daemon);
    socket.write((head("POST /v1/games", length) + game).slice(0, cut), () => socket.resetAndDestroy());
    await socket.received;
  }
  await until(async () => (await metric(daemon, "jinhua_queued_bytes")) === 0);
  assert.equal((await daemon.post("/v1/games", game)).status, 200);
});

test("a byte now and then does not outlast the deadline, and a silent connection is closed", () =>
  withDaemon({ args: ["--request-timeout", "1", "--idle-timeout", "1"] }, async (strict) => {
    const [slow, silent] = [await open(strict), await open(strict)];
    slow.write(head("POST /v1/games", "Content-Length: 100000"));
    const drip = setInterval(() => slow.write(" "), 100).unref();
    assert.deepEqual(statusesOf(parseReplies(await slow.received)), [408]);
    clearInterval(drip);
    assert.equal(await silent.received, "");
  }));

test("out of descriptors, accepting pauses and then goes on", () =>
  withDaemon({}, async (starved) => {
    const limit = (soft) => run("prlimit", ["--pid", String(starved.child.pid), `--nofile=${soft}:`]);
    const failures = () => starved.log.split("cannot accept").length - 1;
    await limit(3);
    const socket = await open(starved);
    socket.write(head("GET /healthz", last));
    await until(() => failures() >= 3);
    await limit(1024);
    assert.deepEqual(statusesOf(parseReplies(await socket.received)), [200]);
    assert.ok(failures() < 200, "accept spun");
  }));

// By then a worker may have opened something else under the same number.
test("the loop never names a socket that it has closed", async () => {
  const trace = temporaryFile("trace", "");
  const wrapper = ["strace", "-D", "-o", trace, "-e", "trace=epoll_ctl"];
  // LeakSanitizer cannot run under a tracer.
  await withDaemon({ wrapper, env: { ASAN_OPTIONS: "detect_leaks=0" } }, async (traced) => {
    assert.deepEqual(statusesOf(await exchange(traced, head("GET /healthz", last))), [200]);
    assert.deepEqual(statusesOf(await exchange(traced, head("POST /v1/games", "Content-Length: x"))), [400]);
    const socket = await open(traced);
    socket.write(head("POST /v1/games", length), () => socket.resetAndDestroy());
    await socket.received;
    await until(async () => (await metric(traced, "jinhua_connections")) === 1);
  });
  const calls = readFileSync(trace, "utf8");
  assert.match(calls, /EPOLL_CTL_DEL/);
  assert.doesNotMatch(calls, /= -1 /);
});
