// The vectors' keys, for the tests that sign records themselves.
import { createHash, createPrivateKey, createPublicKey, sign } from "node:crypto";

export const sha256 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();

const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

/** The public key of "host" or of "player 0" to "player 9", and a function that signs a link of the chain with it. */
export function testKey(name) {
  const der = Buffer.concat([PKCS8_PREFIX, sha256(`test key ${name}`)]);
  const secret = createPrivateKey({ key: der, format: "der", type: "pkcs8" });
  return {
    key: createPublicKey(secret).export({ format: "der", type: "spki" }).subarray(-32).toString("hex"),
    sign: (link) => sign(null, Buffer.concat([Buffer.from("jinhua/1"), link]), secret).toString("hex"),
  };
}
