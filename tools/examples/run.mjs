// `make example`: starts a daemon and the game server on loopback, plays a game, and uploads it from a seat.
// Run as: node run.mjs BUILD_FOLDER
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { upload } from "../js/jinhua.js";
import { play } from "./player.mjs";

const [jinhua, jinhuad] = ["jinhua", "jinhuad"].map((name) => resolve(process.argv[2] ?? "build", name));
const folder = mkdtempSync(join(tmpdir(), "jinhua-example-"));
/** @type {(() => Promise<unknown>)[]} */
const stoppers = [];

/** Starts a server, and gives the address that it says it listens on. @param {string} program @param {string[]} args */
function start(program, args) {
  // An inherited JINHUA_SERVER would send the example's game to a real daemon.
  const env = { ...process.env, JINHUA_SERVER: "" };
  const child = spawn(program, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(child, "close");
  stoppers.push(() => (child.kill(), closed));
  let log = "";
  return new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      const address = /listening on (\S+)\n/.exec((log += text))?.[1];
      if (address) resolve(address);
    });
    closed.then(() => reject(new Error(`${program} stopped: ${log}`)), reject);
  });
}

try {
  const keyFile = join(folder, "host.key");
  const hostKey = execFileSync(jinhua, ["keygen", "-o", keyFile], { encoding: "utf8" }).trim();
  const daemon = await start(jinhuad, ["--data", join(folder, "store"), "--listen", "127.0.0.1:0", "--trust", hostKey]);
  const serverFile = fileURLToPath(new URL("server.mjs", import.meta.url));
  const server = await start(process.execPath, [serverFile, jinhua, join(folder, "host"), keyFile]);

  const [record] = await Promise.all([
    play(server, { name: "王芳", account: "0001", hostKey }, console.log),
    play(server, { name: "Lin Wei", account: "0002", hostKey }),
  ]);
  const { verdict } = await upload(daemon, record);

  console.log(`${record.hands} hands, ${record.log.length} entries, digest ${verdict.digest}`);
  record.players.forEach(({ name }, seat) => console.log(`${name}: ${verdict.points[seat]}`));
  console.log(verdict.status);
  process.exitCode = verdict.status === "verified" ? 0 : 1;
} finally {
  await Promise.allSettled(stoppers.map((stop) => stop()));
  rmSync(folder, { recursive: true });
}
