// What the benchmark's parts share: fresh games, timed commands, HTTP load, and the report.
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, run, temporaryFile, temporaryFolder, vectorHost } from "../e2e/harness.mjs";

export const seed = process.env.SEED ?? randomBytes(4).toString("hex");
export const folder = temporaryFolder();

/** Runs a shell command in the benchmark's folder, with the programs on its path. Gives its output. */
export async function shell(command, env) {
  const PATH = `${build}:${build}/bench:${process.env.PATH}:/usr/games`;
  const result = await run("bash", ["-o", "pipefail", "-c", command], {
    cwd: folder,
    env: { PATH, JINHUA_TRUST: vectorHost, ...env },
  });
  if (result.status !== 0) throw new Error(`${command}: exit ${result.status}\n${result.stderr.slice(-2000)}`);
  return result.stdout;
}

/** Gives {seconds, cpu, mib} of one command, whose output is dropped. */
export async function timed(command, env) {
  const script = `TIMEFORMAT='%R %U %S'; { time /usr/bin/time -f %M -o peak ${command} >/dev/null 2>&3; } 3>&2 2>&1`;
  const [seconds, user, system] = (await shell(script, env)).split(" ").map(Number);
  return { seconds, cpu: user + system, mib: Number(readFileSync(join(folder, "peak"), "utf8")) / 1024 };
}

export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** Takes each measure in turn, several times over, so that a slow moment hits all alike. Keeps each one's least. */
export async function leastOf(rounds, measures) {
  const least = {};
  for (let round = 0; round < rounds; round++)
    for (const [name, measure] of Object.entries(measures))
      least[name] = Math.min(least[name] ?? Infinity, await measure());
  return least;
}

const made = new Map();

/** The name of a zstd file of simulated games. Each name has games of its own. */
export function games(name, count, options = "") {
  const command = `jinhua simulate --games ${count} --seed ${seed}-${name} ${options} | zstd -q -o ${name}.zst`;
  if (!made.has(name)) made.set(name, shell(command));
  return made.get(name).then(() => `${name}.zst`);
}

export const countEntries = async (file) => Number(await shell(`zstd -dc ${file} | grep -o '"act"' | wc -l`));

/** Splits a file of games into a folder with one zstd file for each, and gives the folder's name. */
export function split(file) {
  const name = `${file}.split`;
  if (!made.has(name)) {
    mkdirSync(join(folder, name));
    made.set(name, shell(`zstd -dc ${file} | split -l 1 -a 6 - ${name}/ && zstd -q -r --rm ${name}`));
  }
  return made.get(name).then(() => name);
}

export const filesIn = (name) => readdirSync(join(folder, name)).map((file) => readFileSync(join(folder, name, file)));
export const bytesIn = (path) => readdirSync(path).reduce((sum, file) => sum + statSync(join(path, file)).size, 0);

/** Writes requests, each a path to get or a body to upload, in the form that the load program reads. */
export function requestFile(requests, token) {
  const framed = requests.flatMap((request) => {
    const body = typeof request === "string" ? Buffer.alloc(0) : request;
    const head = body.length
      ? `POST /v1/games HTTP/1.1\r\nContent-Encoding: zstd\r\nContent-Length: ${body.length}`
      : `GET ${request} HTTP/1.1${token ? `\r\nAuthorization: Bearer ${token}` : ""}`;
    const start = Buffer.from(`....${head}\r\nHost: 127.0.0.1\r\n\r\n`);
    start.writeUInt32BE(start.length - 4 + body.length);
    return [start, body];
  });
  return temporaryFile("requests", Buffer.concat(framed));
}

/** Gives {rate, medianMs, p99Ms}. Without `seconds`, each request is sent once. */
export async function load(daemon, connections, file, seconds = "") {
  return JSON.parse(await shell(`load ${daemon.port} ${connections} ${file} ${seconds}`));
}

/** Uploads a file, and gives the digests of its games. */
export async function upload(daemon, file, every = 1) {
  const digests = `jinhua upload ${file} | grep -oE '[0-9a-f]{64}' | awk 'NR % ${every} == 0'`;
  return (await shell(digests, daemon.env)).trim().split("\n");
}

const status = (daemon) => readFileSync(`/proc/${daemon.child.pid}/status`, "utf8");
export const peakMib = (daemon) => status(daemon).match(/VmHWM:\s*(\d+)/)[1] / 1024;
export const resetPeak = (daemon) => writeFileSync(`/proc/${daemon.child.pid}/clear_refs`, "5");

export const round = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });

export function heading(title) {
  console.log(`\n| ${title} | measured | target |\n| --- | --- | --- |`);
}

/** One row of the report. A target is {least} or {most}. */
export function report(what, value, unit, { least, most } = {}) {
  const target = least ? `at least ${least.toLocaleString("en")}` : most ? `at most ${most}` : "";
  const missed = value < least || value > most ? ": **missed**" : "";
  console.log(`| ${what} | ${round(value)} ${unit} | ${target}${missed} |`.replace(/ +/g, " "));
}
