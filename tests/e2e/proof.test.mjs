// Every verdict says whose word it rests on, and accuses nobody on less than their own signature.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  asLines, jinhua, jsonLines, temporaryFile, vectorHost, vectorLines, vectorPath, withDaemon,
} from "./harness.mjs";
import { asHostSigned } from "./host_signed.mjs";

const UNPROVEN = /^\[not signed by a trusted host\] flagged/;
const path = vectorPath("unproven");
const [edited, strangers] = (await vectorLines("unproven")).map((line) => JSON.parse(line));

function assertAlleged(verdict, signedBy) {
  assert.deepEqual([verdict.status, verdict.signed_by, verdict.trusted], ["flagged", signedBy, false]);
  for (const { message } of verdict.findings) assert.match(message, /^No trusted host signed this record/);
}

test("an edited transcript and a stranger's game are only allegations, here and at the daemon", async () => {
  const here = jsonLines((await jinhua(["verify", "--json", "--trust", vectorHost, path])).stdout);
  const reply = await withDaemon({}, (daemon) => daemon.post("/v1/verify", asLines([edited, strangers])));
  for (const verdicts of [here, reply.json.results.map(({ verdict }) => verdict)]) {
    assertAlleged(verdicts[0], "nobody");
    assertAlleged(verdicts[1], "all");
  }
});

test("each command says so first", async () => {
  for (const record of [edited, strangers]) {
    const file = temporaryFile("game.json", asLines([record]));
    for (const command of [["verify"], ["explain"], ["report", "-o", `${file}.html`]]) {
      const { stdout, status } = await jinhua([...command, "--trust", vectorHost, file]);
      assert.match(stdout, UNPROVEN);
      assert.equal(status, 1);
    }
    assert.match((await jinhua(["explain", file])).stdout, /Pay nothing on it\.\nPlayer +Account +Paid/);
    assert.match((await jinhua(["verify", "--lang", "zh-Hans", file])).stdout, /^\[无受信任主机签名\]/);
  }
  const transcript = temporaryFile("game.json", asLines([edited]));
  const attested = await withDaemon({}, (daemon) =>
    daemon.jinhua(["attest", transcript, "--referee", "R", "--reason", "From the old server"]),
  );
  assert.match(attested.stderr, UNPROVEN);
});

test("once its host is trusted, the same game is stated as fact", async () => {
  const { stdout } = await jinhua(["explain", "--trust", strangers.host.key, "--game", strangers.id, path]);
  assert.match(stdout, /^flagged/);
  assert.doesNotMatch(stdout, /trusted host|host's word/);
});

test("a player's fault in a host-signed record is the host's word", async () => {
  const record = asHostSigned(edited, ({ log }) => (log[3] = { act: "win", seat: log[3].seat }));
  const input = asLines([record]);
  const [verdict] = jsonLines((await jinhua(["verify", "--json", "--trust", vectorHost, "-"], { input })).stdout);
  assert.equal(verdict.findings[0].code, "false_win");
  assert.match(verdict.findings[0].message, /^By the host's word, which no player signed: /);
  const { stdout } = await jinhua(["explain", "--trust", vectorHost, "-"], { input });
  assert.match(stdout, /^\[the host's word\] flagged[^]*the moves and the shuffle are its word/);
});
