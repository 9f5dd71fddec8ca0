// For the end-to-end harness: each data folder gets a schema of its own.
import { createHash } from "node:crypto";

import { schemaUrl } from "./server.mjs";

export const databaseFor = (folder) =>
  schemaUrl(process.env.JINHUA_TEST_DATABASE, `t${createHash("sha256").update(folder).digest("hex").slice(0, 16)}`);
