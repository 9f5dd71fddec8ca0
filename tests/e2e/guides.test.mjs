// The guides for support staff and organisers, command for command, in each language that they have.
import assert from "node:assert/strict";
import { test } from "node:test";
import { jsonLines, withDaemon } from "./harness.mjs";
import { newShell, shellBlocks } from "./manual.mjs";
import { filesUnder, readSource } from "./messages.mjs";

const twins = (guide) => [`tools/${guide}.md`, `tools/${guide}.zh-Hans.md`];

for (const page of twins("disputes"))
  test(`${page} finds, explains and reports a game`, async () => {
    const shell = newShell();
    const HOST_KEY = await shell("jinhua keygen -o host.key");
    await shell("jinhua simulate --games 20 --host-key host.key | zstd -q -o games.jsonl.zst");
    const [{ digest: DIGEST, id: GAME }] = jsonLines(await shell("jinhua verify --any-host --json games.jsonl.zst"));
    await withDaemon({ trust: [HOST_KEY] }, async (daemon) => {
      const env = { ...daemon.env, HOST_KEY, DIGEST, GAME };
      await shell("jinhua upload games.jsonl.zst", env);
      const [onDaemon, onFile] = shellBlocks(page);
      assert.match(await shell(onDaemon, env), /張偉[^]*Hand 3/);
      assert.ok((await shell("cat game.html")).includes(DIGEST));
      assert.ok((await shell(onFile, env)).includes(DIGEST));
    });
  });

for (const page of twins("organiser"))
  test(`${page} leads to a table that a player can check`, async () => {
    const shell = newShell();
    const [keygen, ...steps] = shellBlocks(page);
    const HOST_KEY = await shell(`${keygen}echo $HOST_KEY`);
    await withDaemon({ trust: [HOST_KEY] }, async ({ env }) =>
      assert.match(await shell(steps.join(""), { ...env, HOST_KEY }), /lists it as ruled.\nGood bundle/),
    );
  });

for (const guide of ["disputes", "organiser"]) {
  test(`the Chinese ${guide} guide names the same commands and options as the English`, () => {
    const named = (page) => new Set(readSource(page).match(/jinhua [a-z]+|--[a-z][a-z-]+/g));
    const [english, chinese] = twins(guide).map(named);
    assert.deepEqual(chinese, english);
  });

  test(`what the Chinese ${guide} guide puts in bold is the pages' own wording`, () => {
    const folder = "daemon/words/zh-Hans";
    const catalogue = filesUnder(folder).map(readSource).join("");
    const labels = [...readSource(twins(guide)[1]).matchAll(/\*\*(.+?)\*\*/g)].map((match) => match[1]);
    assert.ok(labels.length > 0);
    assert.deepEqual(labels.filter((label) => !catalogue.includes(`msgstr "${label}`)), []);
  });
}
