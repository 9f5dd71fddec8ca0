// node tests/postgres/with-server.mjs COMMAND...: runs tests so that their stores are in a new PostgreSQL server.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { startPostgres } from "./server.mjs";

const { url } = await startPostgres({ fsync: "off" });
const store = fileURLToPath(new URL("store.mjs", import.meta.url));
const [program, ...args] = process.argv.slice(2);
const env = { ...process.env, JINHUA_TEST_DATABASE: url, JINHUA_TEST_STORE: store };
process.exit(spawnSync(program, args, { env, stdio: "inherit" }).status ?? 1);
