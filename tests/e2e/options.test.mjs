// An option that would have no effect is refused, before anything is sent or made.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import { jinhua, temporaryFile, temporaryFolder, vectorHost } from "./harness.mjs";
import { answer, withMock } from "./mocks.mjs";

const hash = "ab".repeat(32);

test("each is refused by name", async () => {
  const cwd = temporaryFolder();
  const requests = await withMock([answer(500, {})], async (url) => {
    for (const [line, message] of [
      [`publish --table ${hash} --to 2027-01-01T00:00:00Z`, /--to has no effect with --table/],
      [`publish --revoke ${hash} --qr qr.svg`, /--qr has no effect with --revoke/],
      ["publish --rank-by won", /--rank-by has no effect on the list of links/],
      ...["event", "round", "roster", "supersedes", "shown"].map((name) => [
        `certify --table ${hash} -o table --${name} 1`,
        new RegExp(`--${name} has no effect with --table`),
      ]),
      [`audit --trust ${vectorHost}`, /--trust goes with files/],
      ["audit --opponent 1", /--opponent needs --account/],
      ["host --data host --prune-to old", /--prune-to needs --keep-days/],
      ["host --data host --token-file token", /--token-file needs --server/],
      [`wall --game a ${hash} ${hash} ${hash}`, /--game .* no effect with secrets/],
      ["simulate --games 1 --league --endings 1", /--endings has no effect with --league/],
      ["score --batch --dealer", /--batch takes each hand/],
    ]) {
      const env = line.startsWith("host") ? {} : { JINHUA_SERVER: url };
      const { status, stdout, stderr } = await jinhua(line.split(" "), { cwd, env });
      assert.deepEqual([status, stdout], [2, ""], line);
      assert.match(stderr, message);
    }
  });
  assert.deepEqual([requests, readdirSync(cwd)], [[], []]);
});

test("a variable that this command has no use for is no mistake", async () => {
  const env = { JINHUA_TRUST: vectorHost, JINHUA_TOKEN_FILE: temporaryFile("token", "secret") };
  assert.equal((await jinhua(["host", "--data", "host"], { cwd: temporaryFolder(), env })).status, 0);
  const requests = await withMock([answer(400, {})], (url) => jinhua(["audit", "--server", url], { env }));
  assert.equal(requests.length, 1);
});
