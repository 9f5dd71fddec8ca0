// The bundles that earlier releases made. Each folder of them has the verifier key that they were signed with.
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { root, run } from "./harness.mjs";
import { filesUnder } from "./messages.mjs";

/** Each is {name, path, key}. */
export const keptBundles = filesUnder("tests/vectors/bundles")
  .filter((file) => file.endsWith(".tar.zst"))
  .map((file) => ({
    name: basename(file, ".tar.zst"),
    path: join(root, file),
    key: readFileSync(join(root, dirname(file), "verifier-key"), "utf8"),
  }));

/** The text of a bundle's files that match a pattern. */
export const readBundle = async ({ path }, pattern) =>
  (await run("tar", ["--wildcards", "-xOf", path, pattern])).stdout;
