// The JavaScript seat on other platforms than Node: with noble's cryptography, and with an old phone's globals.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createContext, runInContext } from "node:vm";
import { ED25519_TORSION_SUBGROUP, ed25519 } from "@noble/curves/ed25519";
import { sha256, sha512 } from "@noble/hashes/sha2";

import { checkSignatures } from "../../tools/js/jinhua.js";
import { honestGame } from "./games.mjs";
import { jinhua, jsonLines, root, withDaemon } from "./harness.mjs";

const { record: honest } = await honestGame();
const { ExtendedPoint: Point, CURVE: { n: order } } = ed25519;
const smallPoints = ED25519_TORSION_SUBGROUP.map((hex) => Point.fromHex(hex));
const toNumber = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);
const toBytes = (number) => Buffer.from(number.toString(16).padStart(64, "0"), "hex").reverse();
const noble = (zip215) => ({
  sha256,
  sha512,
  verify: (key, message, signature) => ed25519.verify(signature, message, key, { zip215 }),
});

/** A record of one join, by a key with `inKey` added, whose signature's R is the bytes `r`, made from `nonce`. */
async function crafted(inKey, nonce, r, addedToS = 0n) {
  const secret = 12345n;
  const key = Point.BASE.multiply(secret).add(inKey).toRawBytes();
  const players = [{ ...honest.players[0], key: Buffer.from(key).toString("hex") }, honest.players[1]];
  const withSignature = (sig) => ({ ...honest, players, log: [{ ...honest.log[0], sig }] });
  const link = await lastLink(withSignature("00".repeat(64)));
  const h = toNumber(sha512(Buffer.concat([r, key, Buffer.from("jinhua/1"), link])));
  return withSignature(Buffer.concat([r, toBytes(((nonce + h * secret) % order) + addedToS)]).toString("hex"));
}

async function lastLink(record) {
  let link;
  await assert.rejects(checkSignatures(record, { verify: () => false, sha256: (bytes) => (link = sha256(bytes)) }));
  return link;
}

test("with noble it accepts just the signatures that OpenSSL does", async () => {
  const records = [];
  const withSmallPart = smallPoints.map((point) => Point.BASE.multiply(7n).add(point).toRawBytes());
  for (const inKey of smallPoints) {
    for (const r of withSmallPart) records.push(await crafted(inKey, 7n, r));
  }
  // An R of small order, three other spellings of such points, and an S that is not reduced.
  const spellings = [`01${"00".repeat(30)}80`, `ee${"ff".repeat(30)}7f`, `ec${"ff".repeat(31)}`];
  for (const r of [...ED25519_TORSION_SUBGROUP, ...spellings])
    records.push(await crafted(Point.ZERO, 0n, Buffer.from(r, "hex")));
  records.push(await crafted(Point.ZERO, 1n, Point.BASE.toRawBytes(), order));

  const input = records.map((record) => JSON.stringify(record)).join("\n");
  const verdicts = jsonLines((await jinhua(["verify", "--json", "-"], { input })).stdout);
  const expected = verdicts.map(({ findings }) => !findings.some(({ code }) => code === "bad_signature"));
  assert.ok(expected.slice(8, 64).includes(true) && expected.slice(8, 64).includes(false));
  for (const primitives of [noble(false), noble(true)]) {
    const isAccepted = (record) => checkSignatures(record, primitives).then(() => true, () => false);
    assert.deepEqual(await Promise.all(records.map(isAccepted)), expected);
  }
});

const source = readFileSync(join(root, "tools/js/jinhua.js"), "utf8").replaceAll(/^export /gm, "");
const uploadWith = (globals) =>
  runInContext(`${source}; upload`, createContext({ setTimeout, clearTimeout, ...globals }));

test("it uploads with no AbortSignal.timeout and no CompressionStream, as on iOS 15", () =>
  withDaemon({}, async (daemon) => {
    const upload = uploadWith({ fetch, AbortController, AbortSignal: class {} });
    assert.equal((await upload(daemon.url, honest, { attempts: 1 })).stored, "new");
  }));

test("a fetch that knows no signal still times out", async () => {
  const settings = { attempts: 2, pauseMs: 1, timeoutMs: 1, fetch: () => new Promise(() => {}) };
  await assert.rejects(uploadWith({})("http://127.0.0.1", honest, settings), { code: "unreachable" });
});
