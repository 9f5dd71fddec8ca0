// What the end-to-end tests share: the real programs, run in temporary folders and on free loopback ports.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

export const root = fileURLToPath(new URL("../../", import.meta.url));
export const build = process.env.JINHUA_BUILD ?? join(root, "build");

/** The public key of the host that signed the vectors. */
export const vectorHost = "6b6f87c22fa67872fc071de38c3b8f1af5a85a26554bc8d5faae856d6b7cd801";
export const vectorPath = (name) => join(root, "tests/vectors", `${name}.jsonl.zst`);

// JINHUA_TEST_STORE names a module whose databaseFor(folder) gives the --database URL of a data folder.
const storeModule = process.env.JINHUA_TEST_STORE && (await import(pathToFileURL(process.env.JINHUA_TEST_STORE).href));
export const onSqlite = !storeModule;
export const sqliteOnly = { skip: !onSqlite && "only SQLite keeps the store in the folder" };

/** The options that name a data folder and its store, for `jinhuad` and its commands. */
export async function storeArguments(data) {
  return ["--data", data, ...(storeModule ? ["--database", await storeModule.databaseFor(data)] : [])];
}

const scratch = mkdtempSync(join(tmpdir(), "jinhua-test-"));
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});
// A signal would otherwise end the tests with no "exit" event.
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** A new empty folder, which is removed when the tests end. */
export const temporaryFolder = () => mkdtempSync(join(scratch, "t"));

/** Writes a file into a new folder, and returns its path. */
export function temporaryFile(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** Starts a program in English, with none of the caller's own JINHUA_ settings or proxies. */
export function launch(program, args, { env, ...options } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(JINHUA_|LC_)|_(proxy|PROXY)$/.test(name));
  const environment = { ...Object.fromEntries(inherited), LANG: "C.UTF-8", ...env };
  const child = spawn(program, args, { ...options, env: environment });
  children.add(child);
  child.on("exit", () => children.delete(child));
  return child;
}

/** Fails with the first report alone, which the rest of a daemon's log would bury. */
function checkSanitizers(stderr) {
  const start = stderr.search(/(ERROR|WARNING): \w+Sanitizer|runtime error:/);
  if (start < 0) return;
  const rest = stderr.slice(stderr.lastIndexOf("\n", start) + 1);
  throw new Error(rest.match(/^[^]*?SUMMARY: .*/)?.[0] ?? rest);
}

/** Runs any program to its end. Gives {status, stdout, stderr, bytes}, where `bytes` is stdout undecoded. */
export async function run(program, args, { input, ...options } = {}) {
  const child = launch(program, args, options);
  const [out, err] = [[], []];
  child.stdout.on("data", (chunk) => out.push(chunk));
  child.stderr.on("data", (chunk) => err.push(chunk));
  child.stdin.on("error", () => {}); // A program may exit without reading its input.
  child.stdin.end(input);
  const [status] = await once(child, "close");
  const [bytes, stderr] = [Buffer.concat(out), Buffer.concat(err).toString()];
  checkSanitizers(stderr);
  return { status, stdout: bytes.toString(), stderr, bytes };
}

/** Run the two programs to their end. The options are {input, env, cwd}. */
export const jinhua = (args, options) => run(join(build, "jinhua"), args, options);
export const jinhuad = (args, options) => run(join(build, "jinhuad"), args, options);

/** Runs a command of `jinhuad` on the store of a data folder. */
export const upkeep = async (data, command, ...args) => jinhuad([command, ...(await storeArguments(data)), ...args]);

/** What a run printed. It must have succeeded. */
export async function outputOf(running) {
  const { status, stdout, stderr } = await running;
  assert.equal(status, 0, stdout.slice(-2000) + stderr.slice(-2000));
  return stdout;
}

export const asLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const jsonLines = (text) => text.split("\n").filter(Boolean).map((line) => JSON.parse(line));

/** The lines of a vector file, as text. */
export async function vectorLines(name) {
  return (await run("zstd", ["-dc", vectorPath(name)])).stdout.split("\n").filter(Boolean);
}

/** A new host key: {file, key}. */
export async function newHost() {
  const file = join(temporaryFolder(), "host.key");
  const { stdout } = await jinhua(["keygen", "-o", file]);
  return { file, key: stdout.match(/[0-9a-f]{64}/)[0] };
}

/** Asks until the answer is truthy, and returns it. */
export async function until(ask, seconds = 30) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(20)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`still false after ${seconds} s: ${ask}`);
}

class Daemon {
  /** Everything that it has written to standard error. */
  log = "";

  constructor(child, options) {
    Object.assign(this, { child, options, data: options.data, tokenFile: join(options.data, "admin.token") });
    this.exited = once(child, "close").then(([status, signal]) => status ?? signal);
    child.stderr.setEncoding("utf8").on("data", (text) => (this.log += text));
    // One that a failed test leaves running must not keep the tests from ending.
    child.unref();
    child.stderr.unref();
  }

  async listening() {
    let status;
    this.exited.then((value) => (status = value));
    this.url = await until(() => {
      if (status !== undefined) throw new Error(`jinhuad exited with ${status}: ${this.log}`);
      return this.log.match(/listening on (\S+)\n/)?.[1];
    });
    this.port = Number(new URL(this.url).port);
    this.token = existsSync(this.tokenFile) ? readFileSync(this.tokenFile, "utf8").trim() : undefined;
    /** The environment that points the tool at this daemon. */
    this.env = { JINHUA_SERVER: this.url, JINHUA_TOKEN_FILE: this.tokenFile };
    return this;
  }

  /** Sends the admin token, unless `token` is another or null. Gives {status, headers, bytes, text, json}. */
  async request(method, path, { body, token = this.token, headers } = {}) {
    const isRaw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(this.url + path, {
      method,
      body: isRaw ? body : JSON.stringify(body),
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    const json = text && /json/.test(response.headers.get("content-type")) ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, bytes, text, json };
  }

  get(path, options) {
    return this.request("GET", path, options);
  }

  /** The body is text, bytes, or a value to send as JSON. */
  post(path, body, options) {
    return this.request("POST", path, { body, ...options });
  }

  /** Runs the tool against this daemon, with the admin token. */
  jinhua(args, options) {
    return jinhua(args, { ...options, env: { ...this.env, ...options?.env } });
  }

  async #end(signal) {
    this.child.ref();
    this.child.stderr.ref();
    this.child.kill(signal);
    const status = await this.exited;
    checkSanitizers(this.log);
    return status;
  }

  /** SIGTERM. Fails unless it exits cleanly. Does nothing after kill(). */
  async stop() {
    if (this.wasKilled) return;
    const status = await this.#end("SIGTERM");
    if (status !== 0) throw new Error(`jinhuad exited with ${status}: ${this.log.slice(-4000)}`);
  }

  /** SIGKILL. */
  async kill() {
    this.wasKilled = true;
    await this.#end("SIGKILL");
  }

  /** A new daemon on the same folder, once this one is stopped or killed. */
  restart(changes) {
    return startDaemon({ ...this.options, ...changes });
  }
}

/**
 * Starts `jinhuad` on a free port; the caller stops it. By default it has a new data folder and trusts the vectors'
 * host. `config` is the text of a config file, and `wrapper` a command that runs the daemon, such as ["prlimit", ...].
 * `programs` is the folder of another build.
 */
export async function startDaemon(options = {}) {
  const { data = join(temporaryFolder(), "data"), trust = [vectorHost], listen = "127.0.0.1:0" } = options;
  const { args = [], config, env, wrapper = [], programs = build } = options;
  const [program, ...rest] = [
    ...wrapper,
    join(programs, "jinhuad"),
    ...(args.includes("--database") ? ["--data", data] : await storeArguments(data)),
    ...["--listen", listen, ...trust.flatMap((key) => ["--trust", key])],
    ...(config === undefined ? [] : ["--config", temporaryFile("jinhuad.conf", config)]),
    ...args,
  ];
  const child = launch(program, rest, { env, stdio: ["ignore", "ignore", "pipe"] });
  return new Daemon(child, { ...options, data }).listening();
}

/** Runs `use` with a daemon, and stops it afterwards. */
export async function withDaemon(options, use) {
  const daemon = await startDaemon(options);
  try {
    return await use(daemon);
  } finally {
    await daemon.stop();
  }
}
