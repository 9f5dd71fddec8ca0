// The config file, signals, TLS, the log and the metrics.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { honestGame } from "./games.mjs";
import {
  jinhuad, root, startDaemon, temporaryFile, temporaryFolder, until, vectorHost, withDaemon,
} from "./harness.mjs";
import { newCertificate } from "./mocks.mjs";
import { exchange, head, metric, open, parseReplies } from "./sockets.mjs";

const { line: game, verdict } = await honestGame();
const check = (text, ...args) => jinhuad(["--check-config", "--config", temporaryFile("a.conf", text), ...args]);

async function reload(daemon) {
  const count = () => daemon.log.split(/reloaded|stay as they were/).length;
  const before = count();
  daemon.child.kill("SIGHUP");
  await until(() => count() > before);
}

test("the example config is valid, and shows every setting with its default", async () => {
  const example = readFileSync(join(root, "systemd/jinhuad.conf"), "utf8");
  assert.equal((await check(example)).status, 0);
  const { stdout: help } = await jinhuad(["--help"]);
  for (const [, name, text] of help.matchAll(/^ +--([a-z-]+) (.*)$/gm)) {
    if (["config", "check-config", "lang"].includes(name)) continue;
    const value = example.match(new RegExp(`^#?${name} = (.*)$`, "m"))?.[1];
    assert.ok(value, name);
    assert.equal(value, text.match(/\((\d[^,)]*).*\)$/)?.[1] ?? value, name);
  }
});

test("a config file may be written as people write them, and checking it makes nothing", async () => {
  const data = join(temporaryFolder(), "data");
  const keys = Array(9).fill(vectorHost.toUpperCase()).join(", ");
  const text = `\ufeff[jinhuad]\r\n; note\r\n  data=${data}\r\n\r\n  trust = ${keys} # ours\r\npublic = True`;
  for (const spelling of [text, `DATA = "${data}"\rTrust = '${vectorHost}'\r`]) {
    assert.match((await check(spelling)).stdout, /good\. Trusted hosts: 1\n/);
  }
  assert.equal(existsSync(data), false);
});

test("a bad setting is named by file, line and cause", async () => {
  const cases = [
    ["data = d\ntrsut = x", /a\.conf, line 2: unknown setting "trsut"/],
    ["data = d\ntrust = 12", /line 2: trust: /],
    ["data = d\n\nmax-upload = lots", /line 3: max-upload: expected a size/],
    ["data = d\ndata = e", /line 2: data is given twice/],
    ["data = d\npublic", /line 2: expected NAME = VALUE/],
    ["data = d\nread-token = secret", /line 2: read-token: expected at least 16 characters\n/],
    ["data = d\nlisten = 8420", /listen: expected an address and a port/],
    ["data = d\ntls-key = k", /go together/],
    ["data = d\ntls-key = k\ntls-certificate = /no/such.pem", /no\/such\.pem: No such file/],
    ["data = d\nproxy = nginx", /proxy: expected an IP address/],
    ["public = yes", /--data DIR is required/],
    [Buffer.from("\ufeffdata = d", "utf16le"), /not UTF-8/],
  ];
  for (const [text, cause] of cases) {
    const { status, stderr } = await check(text);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
});

test("a port that is taken stops the start before it makes a folder", () =>
  withDaemon({}, async (daemon) => {
    const data = join(temporaryFolder(), "data");
    const { status, stderr } = await jinhuad(["--data", data, "--listen", `127.0.0.1:${daemon.port}`]);
    assert.deepEqual([status, existsSync(data)], [2, false]);
    assert.match(stderr, /already in use/);
  }));

test("SIGHUP changes whom it trusts, and a bad file changes nothing", async () => {
  const config = temporaryFile("a.conf", "");
  await withDaemon({ trust: [], args: ["--config", config] }, async (daemon) => {
    async function outcomeWith(text) {
      writeFileSync(config, text);
      await reload(daemon);
      const [result] = (await daemon.post("/v1/games", game)).json.results;
      return result.reason ?? result.stored;
    }
    assert.equal(await outcomeWith(""), "untrusted_host");
    assert.equal(await outcomeWith(`trust = ${vectorHost}`), "new");
    assert.equal(await outcomeWith("trust = oops"), "duplicate");
    assert.equal(await outcomeWith(""), "untrusted_host");
    assert.equal((await daemon.get(`/v1/games/${verdict.digest}`)).status, 200);
  });
});

test("SIGTERM finishes what was accepted", async () => {
  const daemon = await startDaemon();
  const body = Buffer.from(game.repeat(300));
  const [idle, busy] = [await open(daemon), await open(daemon)];
  busy.write(head("POST /v1/games", `Content-Length: ${body.length}`, "Expect: 100-continue"));
  await until(() => busy.text.includes("100 Continue"));
  const stopped = daemon.stop();
  assert.equal(await idle.received, "");
  busy.write(body);
  const [, reply] = parseReplies(await busy.received);
  assert.deepEqual([reply.status, reply.headers.connection], [200, "close"]);
  assert.equal(JSON.parse(reply.body).results.length, 300);
  await stopped;
  await withDaemon(daemon.options, async (next) => {
    assert.equal((await next.get(`/v1/games/${verdict.digest}`)).status, 200);
  });
});

test("TLS: the tool verifies the daemon, plain text gets nothing, and SIGHUP renews the certificate", async () => {
  const [served, renewed] = [await newCertificate("DNS:other.example"), await newCertificate("IP:127.0.0.1")];
  const first = { certificate: temporaryFile("first.pem", readFileSync(served.certificate)) };
  await withDaemon({ args: ["--tls-certificate", served.certificate, "--tls-key", served.key] }, async (daemon) => {
    const upload = ({ certificate }) =>
      daemon.jinhua(["upload", "-"], { input: `${game}\n`.repeat(500), env: { SSL_CERT_FILE: certificate } });
    assert.match(daemon.url, /^https:/);
    assert.deepEqual(await exchange(daemon, head("GET /healthz")), []);
    assert.match((await upload(first)).stderr, /mismatch/);
    assert.match((await upload(renewed)).stderr, /self.signed/);
    copyFileSync(renewed.certificate, served.certificate);
    await reload(daemon);
    assert.match(daemon.log, /stay as they were: tls-key/);
    assert.match((await upload(first)).stderr, /mismatch/);
    copyFileSync(renewed.key, served.key);
    await reload(daemon);
    assert.match((await upload(renewed)).stderr, /^1 new, 499 duplicate/);
  });
});

test("the log has one line for each request, with no token and no forged line", async () => {
  const daemon = await startDaemon();
  await daemon.post(`/v1/games?token=${daemon.token}`, game, { headers: { "x-forwarded-for": "192.0.2.1" } });
  await exchange(daemon, head("GET /\x1b[2J\rforged", "Connection: close"));
  await exchange(daemon, head("POST /v1/games", "Content-Length: 99999999999"));
  await daemon.stop();
  const lines = daemon.log.split("\n").filter((line) => line.includes(" ms="));
  assert.equal(lines.length, 3);
  assert.match(lines[0], /^\S+Z 127\.0\.0\.1 POST \/v1\/games 200 in=\d+ out=\d+ ms=\d+$/);
  assert.ok(lines[1].includes("GET /\\u001b[2J\\u000dforged 404"));
  assert.match(lines[2], / 413 /);
  assert.ok(!daemon.log.includes(daemon.token));
});

test("a log that nobody reads holds up no request", () =>
  withDaemon({}, async (daemon) => {
    daemon.child.stderr.pause();
    const requests = head(`GET /${"x".repeat(700)}`).repeat(5000) + head("GET /healthz", "Connection: close");
    assert.equal((await exchange(daemon, requests)).at(-1).status, 200);
    daemon.child.stderr.resume();
    await until(() => daemon.log.includes("lines dropped"));
  }));

test("the metrics count requests by route, and records by outcome", () =>
  withDaemon({}, async (daemon) => {
    await daemon.post("/v1/games", `${game}${game}{}`);
    await daemon.get(`/v1/games/${verdict.digest}`);
    assert.equal((await daemon.get("/readyz", { token: null })).status, 200);
    for (const name of [
      'jinhua_http_requests_total{method="POST",route="/v1/games",code="422"}',
      'jinhua_http_request_duration_seconds_count{method="GET",route="/v1/games/{digest}"}',
      ...[verdict.status, "duplicate", "refused"].map((name) => `jinhua_uploaded_records_total{outcome="${name}"}`),
      "jinhua_trusted_hosts",
    ]) {
      assert.equal(await metric(daemon, name), 1, name);
    }
  }));
