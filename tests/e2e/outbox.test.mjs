// The outbox of `jinhua host`: a game that cannot be uploaded is reported and kept, and holds up no other.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { simulate } from "./games.mjs";
import { newHost, temporaryFolder, until, withDaemon } from "./harness.mjs";
import { playGame, startHost, stopAll } from "./live.mjs";
import { answer, storedOne, withMock } from "./mocks.mjs";

after(stopAll);

const signer = await newHost();
const games = await simulate(signer, 5, "--hands", "1");
const idOf = (line) => JSON.parse(line).id;

/** Starts a host whose outbox holds these texts, as 0.json, 1.json and so on. */
async function hostWithOutbox(url, texts) {
  const data = join(temporaryFolder(), "host");
  const outbox = join(data, "outbox");
  mkdirSync(outbox, { recursive: true, mode: 0o700 });
  texts.forEach((text, i) => writeFileSync(join(outbox, `${i}.json`), text));
  return { outbox, host: await startHost({ data, args: ["--host-key", signer.file, "--server", url] }) };
}

test("a game that is too large, or damaged, waits while the others go on", async () => {
  const [long] = await simulate(signer, 1, "--hands", "40", "--seed", "2");
  await withDaemon({ trust: [signer.key], args: ["--max-record", "100KiB"] }, async (strict) => {
    const { host, outbox } = await hostWithOutbox(strict.url, [long, "{", ...games]);
    const { code, reason } = await until(() => host.event("error", idOf(long)));
    assert.equal(code, "upload_failed");
    assert.match(reason, /too_large.*413/);
    await until(() => games.every((game) => host.event("uploaded", idOf(game))));

    await playGame(host, "later");
    await until(() => host.event("uploaded", "later") && readdirSync(outbox).length === 2);
    assert.deepEqual(readdirSync(outbox).sort(), ["0.json", "1.json"]);

    await strict.kill();
    await withDaemon({ trust: [signer.key], listen: `127.0.0.1:${strict.port}` }, async () => {
      await host.stop();
      assert.deepEqual(readdirSync(outbox), ["1.json"]);
    });
  });
});

test("an answer with too few results takes no game out of the outbox", () =>
  withMock([storedOne], async (url) => {
    const { host, outbox } = await hostWithOutbox(url, games);
    await until(() => host.events.some(({ reason }) => /does not answer as jinhuad does/.test(reason)));
    await host.stop();
    assert.equal(readdirSync(outbox).length, games.length);
  }));

test("a game that the daemon has erased leaves the outbox, with no receipt", () =>
  withMock([answer(200, { results: [{ stored: "no", reason: "erased" }] })], async (url) => {
    const { host, outbox } = await hostWithOutbox(url, games.slice(0, 1));
    const { digest, status, receipt } = await until(() => host.event("uploaded", idOf(games[0])));
    await host.stop();
    assert.deepEqual([digest, status, receipt, readdirSync(outbox)], [null, null, null, []]);
  }));
