// A PostgreSQL server of the tests' own: in a temporary folder, on a free loopback port, and never run as root.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

/** Debian keeps the server's programs off the PATH. */
function programPath(name) {
  const versions = existsSync("/usr/lib/postgresql") ? readdirSync("/usr/lib/postgresql").sort((a, b) => b - a) : [];
  return versions.map((version) => `/usr/lib/postgresql/${version}/bin/${name}`).find(existsSync) ?? name;
}

const idOf = (flag) => Number(execFileSync("id", [flag, "nobody"]));
const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs one statement, and gives its answer as text. */
export async function psql(url, statement) {
  const args = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--command", statement, url];
  return (await promisify(execFile)(programPath("psql"), args)).stdout.trim();
}

/** Makes a schema if there is none, and gives the URL of a store in it. */
export async function schemaUrl(url, schema) {
  await psql(url, `CREATE SCHEMA IF NOT EXISTS ${schema}`);
  return `${url}?options=-csearch_path%3D${schema}`;
}

/**
 * Gives {url, port, start(), stop(mode), promote()}. The server is stopped and removed when the process exits. With a
 * `primary`, it is that one's standby.
 */
export async function startPostgres(settings = {}, primary) {
  const folder = mkdtempSync(join(tmpdir(), "jinhua-postgres-"));
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, PGDATA: join(folder, "data") } };
  const control = (name, args) => promisify(execFile)(programPath(name), args, options);
  const port = await freePort();
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", max_connections: 200, ...settings };
  const flags = Object.entries(all).map(([name, value]) => `-c ${name}=${value}`);
  const server = {
    port,
    url: `postgresql://jinhua@127.0.0.1:${port}/postgres`,
    start: () => control("pg_ctl", ["start", "--log", "log", "--options", flags.join(" ")]),
    stop: (mode = "fast") => control("pg_ctl", ["stop", "--mode", mode]),
    promote: () => control("pg_ctl", ["promote"]),
  };
  process.on("exit", () => {
    if (existsSync(join(folder, "data/postmaster.pid")))
      execFileSync(programPath("pg_ctl"), ["stop", "--mode", "immediate"], options);
    rmSync(folder, { recursive: true, force: true });
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  if (primary)
    await control("pg_basebackup", ["-d", primary.url, "-D", "data", "-R", "--checkpoint=fast", "--no-sync"]);
  else await control("initdb", ["--username=jinhua", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]);
  await server.start();
  return server;
}
