// Reads the commands out of the manual, so that tests can run them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./harness.mjs";

export const shellBlocks = (page) =>
  [...readFileSync(join(root, page), "utf8").matchAll(/^```sh\n([^]*?)^```/gm)].map((match) => match[1]);
