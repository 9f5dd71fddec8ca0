// The first release's store, opened by later releases: one with a new pattern, and one that scores differently.
import assert from "node:assert/strict";
import { test } from "node:test";

import { jinhuad, startDaemon, withDaemon } from "../e2e/harness.mjs";
import { LANGUAGES, unpackRelease, verdictsOf } from "../e2e/releases.mjs";
import { headOf } from "../e2e/workload.mjs";
import { buildChanged, raiseEngine } from "./changed.mjs";

const addPattern = [
  { file: "daemon/rules/house.h", find: "    PATTERN_SEVEN_PAIRS,", replace: "    PATTERN_LATER,\n$&" },
  {
    file: "daemon/rules/house.c",
    find: /^ +\[PATTERN_SEVEN_PAIRS\] = \{/,
    replace: '[PATTERN_LATER] = {.name = "later", .title = "later", .chinese = "later", .most = 20},\n$&',
  },
  { file: "daemon/rules/house.c", find: /(stored_rules\[\] = \{[^}]*)\}/, replace: "$1 PATTERN_LATER}" },
];

// While KILL_AFTER is set, the daemon dies within the transaction that follows that many batches of two games.
const dieWhileConverting = [
  { file: "daemon/store/upgrade/conversion.c", find: /GAMES_PER_BATCH = \d+/, replace: "GAMES_PER_BATCH = 2" },
  {
    file: "daemon/store/upgrade/conversion.c",
    find: '#include "store/upgrade/conversion.h"',
    replace: "$&\n#include <signal.h>\n#include <stdlib.h>",
  },
  {
    file: "daemon/store/upgrade/conversion.c",
    find: "    if (is_last)",
    replace: `static int batches;
      if (getenv("KILL_AFTER") && ++batches > atoi(getenv("KILL_AFTER")) && sql_wait(sql)) raise(SIGKILL);\n$&`,
  },
];

const raiseAllPungs = {
  file: "daemon/rules/house.c",
  find: /(\[PATTERN_ALL_PUNGS\] = \{[^}]*WORTH)\(1\)/,
  replace: "$1(2)",
};

// What this release serves from that store is what the later ones must serve.
const first = await unpackRelease("0.1.0");
const before = await withDaemon({ data: first.data }, (daemon) => verdictsOf(daemon, first.digests));

const later = await buildChanged([...addPattern, ...dieWhileConverting, raiseEngine]);
const serving = (release, use) => withDaemon({ data: release.data, programs: later.build }, use);

/** Runs a command of the later release on a store, and gives what it printed. */
async function succeed(command, release) {
  const { status, stdout, stderr } = await later.jinhuad([command, ...release.store]);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

async function assertServesAsBefore(release) {
  await serving(release, async (daemon) => {
    for (const [path, text] of Object.entries(release.served)) assert.equal((await daemon.get(path)).text, text, path);
    assert.deepEqual(await verdictsOf(daemon, release.digests), before);
  });
}

test("a new pattern and a new engine revision change no record, no verdict and no leaf", async () => {
  const release = await unpackRelease("0.1.0");
  assert.doesNotMatch(await succeed("fsck", release), /would change/);
  await assertServesAsBefore(release);
  assert.match(await succeed("reverify", release), /: 19 games, 0 changed/);
  await assertServesAsBefore(release);
  await succeed("fsck", release);
});

test("an upgrade that is killed again and again goes on where it was, and loses nothing", async () => {
  const release = await unpackRelease("0.1.0");
  const options = { data: release.data, programs: later.build, env: { KILL_AFTER: "3" } };
  for (let kills = 0; kills < 3; kills++) {
    await assert.rejects(startDaemon(options), /exited with SIGKILL/);
    await succeed("fsck", release);
  }
  // Nine batches are done, so what is left fits within the allowance.
  await withDaemon(options, async (daemon) => assert.deepEqual(await verdictsOf(daemon, release.digests), before));
  await assertServesAsBefore(release);
});

for (const hasFacts of [false, true]) {
  test(`a corrected engine serves an old verdict, kept as ${hasFacts ? "facts" : "JSON"}, until reverify`, async () => {
    if (!hasFacts) await later.change([raiseAllPungs]);
    const release = await unpackRelease("0.1.0");
    if (hasFacts) assert.equal((await jinhuad(["reverify", ...release.store])).status, 0);
    const affected = release.digests.filter((digest) => before.en[digest].includes('"all_pungs"'));
    assert.equal(affected.length, 1);

    await assertServesAsBefore(release);
    assert.match(await succeed("fsck", release), /would change 1 of the verdicts/);
    const printed = await succeed("reverify", release);
    assert.match(printed, new RegExp(`^${affected[0]} .*was verified, is flagged.*\n.*1 changed`));
    assert.match(await succeed("reverify", release), / 0 changed/);
    assert.doesNotMatch(await succeed("fsck", release), /would change/);

    await serving(release, async (daemon) => {
      const head = headOf((await daemon.get("/v1/checkpoint")).text);
      assert.equal(head.size, headOf(release.served["/v1/checkpoint"]).size + 1);
      const verdicts = await verdictsOf(daemon, release.digests);
      for (const language of LANGUAGES) {
        const { engine, findings } = JSON.parse(verdicts[language][affected[0]]);
        assert.ok(engine > 1);
        assert.match(findings[0].message, language === "en" ? /^Hand 1/ : /^第/);
        verdicts[language][affected[0]] = before[language][affected[0]];
      }
      assert.deepEqual(verdicts, before);
    });
  });
}
