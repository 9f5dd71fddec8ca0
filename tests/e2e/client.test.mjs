// The HTTP client that all the tool's commands share: names, proxies, redirects, framing, and where a token may go.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname } from "node:path";
import { test } from "node:test";

import { jinhua, outputOf, run, temporaryFile } from "./harness.mjs";
import { answer, newCertificate, oneResult, storedOne, withMock } from "./mocks.mjs";

const token = temporaryFile("token", "secret");
const upload = (url, env) => jinhua(["upload", "--server", url, "--token-file", token, "-"], { input: "{}", env });
const redirect = (status, location) => answer(status, {}, { location });

// A label of more than 63 letters cannot be put in a DNS query, so a look-up of this name never leaves the machine.
const remote = `${"a".repeat(64)}.invalid`;

async function assertStored(url, env) {
  const { status, stderr } = await upload(url, env);
  assert.equal(status, 0, stderr);
}

async function assertFails(url, cause, env) {
  const { status, stderr } = await upload(url, env);
  assert.match(stderr, cause);
  assert.equal(status, 2);
}

test("localhost is reached on whichever of its addresses has the daemon", async () => {
  const hasSix = Object.values(networkInterfaces()).flat().some(({ address }) => address === "::1");
  for (const host of hasSix ? ["127.0.0.1", "::1"] : ["127.0.0.1"])
    await withMock([storedOne], (url) => assertStored(`localhost:${new URL(url).port}`), { host });
});

test("an address that is not a daemon's is refused before anything is sent", async () => {
  for (const url of ["ftp://127.0.0.1", "file:///a", "http://", "http://a:b@127.0.0.1", "127.0.0.1/?a", "127.0.0.1#a"])
    await assertFails(url, /--server: expected a URL/);
});

test("http_proxy carries a request to another machine", async () => {
  const [request] = await withMock([storedOne], (proxy) => assertStored(remote, { http_proxy: proxy }));
  assert.equal(request.url, `http://${remote}/v1/games`);
});

test("no_proxy exempts a host, and https_proxy sees no token", async () => {
  const requests = await withMock([storedOne], (proxy) =>
    Promise.all([
      assertFails(remote, /resolve host/, { http_proxy: proxy, no_proxy: ".invalid" }),
      assertFails(`https://${remote}`, /403/, { https_proxy: proxy }),
    ]),
  );
  assert.deepEqual([...new Set(requests.map(({ method, url }) => `${method} ${url}`))], [`CONNECT ${remote}:443`]);
  assert.ok(!JSON.stringify(requests).includes("secret"));
});

test("a daemon on this machine is never reached through a proxy", async () => {
  const proxied = await withMock([storedOne], (proxy) =>
    withMock([storedOne], async (url) => {
      for (const host of ["127.0.0.1", "127.1", "LocalHost", "referee.localhost"])
        await assertStored(`${host}:${new URL(url).port}`, { http_proxy: proxy, ALL_PROXY: proxy });
    }),
  );
  assert.deepEqual(proxied, []);
});

test("an answer may follow a 103, and its chunks may have extensions and trailers", async () => {
  const body = JSON.stringify(oneResult);
  const chunk = (text) => `${text.length.toString(16)};name="a value"\r\n${text}\r\n`;
  const hints = "HTTP/1.1 103 Early Hints\r\nLink: </a>; rel=preload\r\n\r\n";
  const head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
  const raw = (text) => (response) => response.socket.end(text);
  const whole = `${hints}${head}${chunk(body.slice(0, 9))}${chunk(body.slice(9))}0;last\r\nTrailer: a\r\n\r\n`;
  // Neither a 103 alone nor a body without its last chunk is an answer, so the request is sent again.
  const requests = await withMock([raw(hints), raw(head + chunk(body)), raw(whole)], assertStored);
  assert.equal(requests.length, 3);
});

test("a redirected POST stays a POST, and keeps its token within the origin", async () => {
  const hops = [301, 302, 307, 308].map((status) => redirect(status, `/${status}`));
  const requests = await withMock([...hops, storedOne], assertStored);
  assert.deepEqual(requests.map(({ url }) => url), ["/v1/games", "/301", "/302", "/307", "/308"]);
  for (const { method, headers, body } of requests)
    assert.deepEqual([method, headers.authorization, body], ["POST", "Bearer secret", requests[0].body]);
});

test("a 303 is followed only by a GET, and no redirect leads out of HTTP or on for ever", async () => {
  const cases = [
    [redirect(303, "/a"), /turn a POST into a GET/, 1],
    [redirect(307, `file://${token}`), /not a plain http or https address/, 1],
    [redirect(307, "/again"), /too many redirects/, 6],
  ];
  for (const [reply, cause, count] of cases)
    assert.equal((await withMock([reply], (url) => assertFails(url, cause))).length, count);
  const requests = await withMock([redirect(303, "/a"), answer(200, { games: [], next: null })], (url) =>
    outputOf(jinhua(["games", "--server", url])),
  );
  assert.deepEqual([requests[1].method, requests[1].url], ["GET", "/a"]);
});

test("a token never goes on to another origin, and a 401 from there says so", async () => {
  const elsewhere = await withMock([storedOne, answer(401, {})], (other) =>
    withMock([redirect(307, `${other}/v1/games`)], async (url) => {
      await assertStored(url);
      await assertFails(url, /a token goes only to the --server address/);
    }),
  );
  assert.deepEqual(elsewhere.map(({ headers }) => headers.authorization), [undefined, undefined]);
  const renamed = (response) => redirect(307, `http://localhost:${response.socket.localPort}/`)(response);
  const requests = await withMock([renamed, storedOne], assertStored);
  assert.deepEqual(requests.map(({ headers }) => headers.authorization), ["Bearer secret", undefined]);
});

test("https trusts SSL_CERT_FILE or SSL_CERT_DIR, and never leads down to http", async () => {
  const { certificate, key } = await newCertificate();
  const folder = dirname(certificate);
  await run("openssl", ["rehash", folder]);
  const tls = { cert: readFileSync(certificate), key: readFileSync(key) };
  async function useSecure(url) {
    await assertFails(url, /self.signed/);
    await assertStored(url, { SSL_CERT_DIR: folder });
    await assertFails(url, /from https to http/, { SSL_CERT_FILE: certificate });
  }
  const plain = await withMock([storedOne], (url) => withMock([storedOne, redirect(308, url)], useSecure, { tls }));
  assert.deepEqual(plain, []);
});
