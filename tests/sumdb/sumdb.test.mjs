// What a real daemon signs and proves is accepted by Go's sumdb packages, and tampered twins are not.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { attest, certify, eventGames, result, rule, upload, verifierKey } from "../e2e/events.mjs";
import { build, run, withDaemon } from "../e2e/harness.mjs";

async function gather(daemon) {
  const [games, heads, cases] = [[], [], []];
  for (const record of await eventGames("杯", 40)) {
    games.push(...(await upload(daemon, [record])));
    heads.push((await daemon.get("/v1/checkpoint")).text);
  }
  for (let to = 1; to <= heads.length; to++) {
    for (let from = 1; from <= to; from++) {
      const { proof } = (await daemon.get(`/v1/consistency?from=${from}&to=${to}`)).json;
      cases.push({ older: heads[from - 1], newer: heads[to - 1], proof });
    }
  }
  const many = Array.from({ length: 300 }, (_, i) => result("杯", `r${i}`, ["a", "b"], i));
  const entered = [...games, await rule(daemon, games[0], { exclude: true }), ...(await attest(daemon, ...many))];
  cases.push(...entered.map(({ receipt }) => ({ receipt })));
  for (const { verdict } of games)
    cases.push({ receipt: (await daemon.get(`/v1/games/${verdict.digest}/receipt`)).text });
  const { bundle } = await certify(daemon, "杯");
  const member = async (name) => (await run("tar", ["-xOf", bundle, name])).stdout;
  const proofs = (await member("proofs")).split(/^(?=c2sp\.org\/tlog-proof)/m);
  assert.equal(proofs.length, entered.length);
  cases.push(...[await member("receipt"), ...proofs].map((receipt) => ({ receipt })));
  return [...cases, { note: await member("certificate") }, { note: await member("manifest") }];
}

function tampered({ note, receipt, ...growth }) {
  if (note) return { note: note.replace("sha256", "sha255") };
  if (receipt) return { receipt: receipt.replace("extra a", "extra b") };
  return { ...growth, proof: [Buffer.alloc(32).toString("base64"), ...growth.proof.slice(1)] };
}

test("Go accepts our checkpoints, receipts, consistency proofs and certificates", () =>
  withDaemon({}, async (daemon) => {
    const [key, cases] = [await verifierKey(daemon), await gather(daemon)];
    const accepted = async (list) => {
      const input = list.map((one) => JSON.stringify(one)).join("\n");
      const { status, stdout, stderr } = await run(join(build, "sumdb-check"), [key], { input });
      assert.equal(status, 0, stderr);
      return stdout.split("\n").filter((answer) => answer === "ok").length;
    };
    assert.equal(cases.length, 1545);
    assert.equal(await accepted(cases), cases.length);
    assert.equal(await accepted(cases.map(tampered)), 0);
  }));
