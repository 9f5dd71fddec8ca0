// What `jinhua host` has said is never lost: neither a `finished` that went unread, nor a move in its last commit.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { asLines, jinhua, jsonLines, outputOf, until } from "./harness.mjs";
import { Table, playGame, startHost, stopAll } from "./live.mjs";

after(stopAll);

/** Runs a host to the end of these requests, and gives what it said after its first line. */
async function session(data, ...requests) {
  const [first, ...rest] = jsonLines(await outputOf(jinhua(["host", "--data", data], { input: asLines(requests) })));
  assert.deepEqual([first.type, first.tables], ["status", []]);
  return rest;
}

test("every start repeats `finished` until it is acknowledged", async () => {
  const host = await startHost();
  await playGame(host, "t");
  const finished = await until(() => host.event("finished", "t"));
  await host.stop();
  const ack = (id) => ({ type: "ack", table: id });
  assert.deepEqual(await session(host.data, ack("another")), [finished]);
  assert.deepEqual(await session(host.data, ack("t"), ack("t")), [finished]);
  assert.deepEqual(await session(host.data), []);
});

test("a flipped bit in the last move that was sent is refused", async () => {
  const [host, table] = [await startHost(), await Table.create("t")];
  await table.exchange(host, table.opening);
  await table.exchange(host, await table.move());
  await host.stop();
  const path = join(host.data, "journal");
  const bytes = readFileSync(path);
  bytes[bytes.lastIndexOf('"act"')] ^= 1;
  writeFileSync(path, bytes);
  const { status, stdout, stderr } = await jinhua(["host", "--data", host.data], { input: "" });
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /journal is damaged/);
});
