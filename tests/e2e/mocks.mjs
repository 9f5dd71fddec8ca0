// Servers on loopback that stand in for a daemon or a proxy, and answer as a test tells them to.
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";

import { outputOf, run, temporaryFolder } from "./harness.mjs";

/**
 * Runs `use` with the URL of a server whose nth request gets the nth answer, or else the last, and gives the requests.
 * `tls` is {cert, key}. A CONNECT is noted and refused.
 */
export async function withMock(answers, use, { host = "127.0.0.1", tls } = {}) {
  const requests = [];
  const note = ({ method, url, headers }, body) =>
    requests.push({ method, url, headers, body, time: performance.now() });
  const server = tls ? createSecureServer(tls) : createServer();
  server.on("request", async (request, response) => {
    note(request, Buffer.concat(await request.toArray()));
    (answers[requests.length - 1] ?? answers.at(-1))(response);
  });
  server.on("connect", (request, socket) => {
    note(request);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, host), "listening");
  const url = `${tls ? "https" : "http"}://${host.includes(":") ? `[${host}]` : host}:${server.address().port}`;
  await use(url).finally(() => server.close());
  return requests;
}

export const answer = (status, body, headers) => (response) =>
  response.writeHead(status, headers).end(JSON.stringify(body));

/** What a daemon says of an upload of one new game. */
export const oneResult = { results: [{ stored: "new", verdict: { status: "verified", id: "a" } }] };
export const storedOne = answer(200, oneResult);

/** The paths of a new self-signed certificate and of its key. */
export async function newCertificate(subject = "IP:127.0.0.1") {
  const [certificate, key] = ["certificate.pem", "key.pem"].map((name) => join(temporaryFolder(), name));
  const request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext".split(" ");
  await outputOf(run("openssl", [...request, `subjectAltName=${subject}`, "-keyout", key, "-out", certificate]));
  return { certificate, key };
}
