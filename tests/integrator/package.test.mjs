// The JavaScript seat from `npm pack`: in Node, under TypeScript, and in Chromium at a real host and daemon.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../browser/chromium.mjs";
import { jsonLines, root, run, temporaryFolder, vectorLines, withDaemon } from "../e2e/harness.mjs";
import { Table, startHost, stopAll } from "../e2e/live.mjs";

after(stopAll);

const project = temporaryFolder();
const installed = join(project, "node_modules/jinhua-seat");

async function inProject(program, ...args) {
  const { status, stdout, stderr } = await run(program, args, { cwd: project, env: { npm_config_cache: project } });
  assert.equal(status, 0, stdout + stderr);
  return stdout.trim();
}

writeFileSync(join(project, "package.json"), '{"type": "module", "private": true}');
const tarball = await inProject("npm", "pack", "--silent", join(root, "tools/js"));
await inProject("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);

test("it has no dependencies, and exports what its types declare", async () => {
  assert.equal(JSON.parse(readFileSync(join(installed, "package.json"), "utf8")).dependencies, undefined);
  const types = readFileSync(join(installed, "jinhua.d.ts"), "utf8");
  const declared = [...types.matchAll(/^export (?:class|function) (\w+)/gm)];
  const script = 'console.log(Object.keys(await import("jinhua-seat")).join())';
  const exported = await inProject(process.execPath, "--input-type=module", "-e", script);
  assert.deepEqual(exported.split(","), declared.map(([, name]) => name).sort());
});

test("the README's example passes a strict type check", async () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(installed, "README.md"), "utf8"));
  const given = `declare const socket: WebSocket, hostKey: string, daemonUrl: string;
    declare function show(view: unknown, legal: readonly Move[], onChoice: (move: Move) => void): void;
    import type { Move } from "jinhua-seat";`;
  writeFileSync(join(project, "example.ts"), `${given}\n${example}`);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  await inProject(join(root, "tests/node_modules/.bin/tsc"), ...options, "example.ts");
});

/** A page on its own origin with the installed module as `jinhua`, and the errors that it has logged. */
async function openPage(t) {
  const server = createServer((request, response) => {
    const isModule = request.url === "/jinhua.js";
    response.writeHead(200, { "Content-Type": isModule ? "text/javascript" : "text/html" });
    response.end(isModule ? readFileSync(join(installed, "jinhua.js")) : "<title>seat</title>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launchChromium();
  t.after(() => (server.close(), browser.close()));
  const [page, errors, origin] = [await browser.newPage(), [], `http://127.0.0.1:${server.address().port}`];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(origin);
  return { page, errors, origin, module: await page.evaluateHandle('import("/jinhua.js")') };
}

test("in Chromium it gives the vectors' digests", async (t) => {
  const { module } = await openPage(t);
  const found = await module.evaluate(
    ({ checkSignatures }, lines) =>
      Promise.all(lines.map((line) => checkSignatures(JSON.parse(line)).catch((error) => error.code))),
    await vectorLines("games"),
  );
  jsonLines((await vectorLines("verdicts")).join("\n")).forEach(({ status, digest, findings }, index) => {
    if (digest) assert.equal(found[index], status === "unauthentic" ? findings[0].code : digest);
  });
});

test("in Chromium it plays a game against a seat in Node, and uploads it from another origin", async (t) => {
  const { module, errors, origin } = await openPage(t);
  const [host, table] = [await startHost(), await Table.create("t")];
  const seat = await module.evaluateHandle(async ({ Seat, generateKeyPair, signerFromKeyPair }, hostKey) => {
    const signer = await signerFromKeyPair(await generateKeyPair());
    return Seat.create({ signer, name: "王芳", account: "0001", hostKey });
  }, host.key);
  table.seats[0] = {
    play: (move) => seat.evaluate((it, chosen) => it.play(chosen), move),
    async receive(message) {
      const reply = await seat.evaluate((it, sent) => it.receive(sent), message);
      Object.assign(this, await seat.evaluate(({ number, legal, view, record }) => ({ number, legal, view, record })));
      return reply;
    },
  };
  const players = [await seat.evaluate(({ offer }) => offer), table.seats[1].offer];
  await table.exchange(host, { ...table.opening, players });
  const { digest } = await table.finish(host);
  await host.stop();

  await withDaemon({ trust: [host.key], args: ["--cors-origin", origin] }, async ({ url }) => {
    const { verdict } = await module.evaluate(({ upload }, [to, { record }]) => upload(to, record), [url, seat]);
    assert.deepEqual([verdict.status, verdict.digest], ["verified", digest]);
  });
  assert.deepEqual(errors, []);
});
