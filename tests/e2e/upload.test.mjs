// `jinhua upload`: its batches, its results and its retries.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { simulate, zstd } from "./games.mjs";
import { jinhua, jsonLines, newHost, temporaryFile, temporaryFolder, vectorPath, withDaemon } from "./harness.mjs";
import { answer, storedOne, withMock } from "./mocks.mjs";

const host = await newHost();
const lines = await simulate(host, 90, "--hands", "8", "--seed", "1");
const records = lines.map((line) => JSON.parse(line));
const ids = records.map((record) => record.id);
const trusting = { trust: [host.key] };

async function upload(daemon, ...paths) {
  const { status, stdout, stderr } = await daemon.jinhua(["upload", "--json", ...paths]);
  return { status, stderr, results: jsonLines(stdout) };
}

/** Requires the verdicts that `jinhua verify` gives for the same files, word for word. */
async function assertAsVerify(daemon, ...paths) {
  const offline = await jinhua(["verify", "--json", "--trust", host.key, ...paths]);
  const essence = ({ status, id, findings }) => ({ status, id, findings });
  const sent = await upload(daemon, ...paths);
  assert.deepEqual(sent.results.map(({ verdict }) => essence(verdict)), jsonLines(offline.stdout).map(essence));
  return sent;
}

test("several batches come back in input order, and a second run stores nothing", () =>
  withDaemon(trusting, async (daemon) => {
    const path = temporaryFile("games.jsonl.zst", await zstd(lines.join("\n")));
    const { status, results } = await upload(daemon, path);
    assert.equal(status, 0);
    assert.deepEqual(results.map(({ stored, verdict }) => [stored, verdict.id]), ids.map((id) => ["new", id]));
    assert.ok(results.every(({ receipt }) => receipt.startsWith("c2sp.org/tlog-proof@v1\n")));
    const again = await daemon.jinhua(["upload", path]);
    assert.deepEqual([again.status, again.stderr], [0, "0 new, 90 duplicate, 0 not stored; 0 flagged\n"]);
    assert.match(again.stdout, new RegExp(`^duplicate +verified +${ids[0]} `));
    assert.ok(daemon.log.split("POST /v1/games").length > 3);
  }));

test("arrays, pretty-printed records and folders give the same results", () =>
  withDaemon(trusting, async (daemon) => {
    const folder = temporaryFolder();
    const files = [
      JSON.stringify(records.slice(0, 40)),
      records.slice(0, 20).map((record) => JSON.stringify(record, null, 2).replaceAll("\n", "\r\n")).join("\r\n"),
      `\ufeff${lines[0]}`,
      gzipSync(lines.slice(40).join("")),
      `${lines.slice(0, 40).join("\n")}\n[${lines[41]}, 7]\n`,
      "",
      ...lines.slice(0, 5),
    ];
    files.forEach((content, i) => writeFileSync(join(folder, `${String(i).padStart(2, "0")}.json`), content));
    assert.equal((await assertAsVerify(daemon, folder)).results.length, 158);
  }));

test("a fault is placed by its own file and line, and spoils no other file", () =>
  withDaemon(trusting, async (daemon) => {
    const paths = [
      `${lines[0]}\n{"id": "a"}\n${lines[1]}`,
      `${lines[2]}\n{"id": {"cut": 1}`,
      lines[3],
      `${lines[4]}\n{oops}\n${lines[5]}`,
      (await zstd(lines[6])).subarray(0, -9),
      `${lines.slice(7, 70).join("\n")}\n{"id": "late"}\n${lines[70]}\n`,
    ].map((content, i) => temporaryFile(`${i}.json`, content));
    const { status, results } = await assertAsVerify(daemon, ...paths);
    assert.equal(status, 1);
    assert.equal(results.filter(({ stored }) => stored === "new").length, 69);
    assert.ok((await daemon.jinhua(["upload", ...paths.slice(0, 3)])).stdout.includes(paths[1]));
  }));

test("after broken JSON in a long file, it says where reading goes on", () =>
  withDaemon(trusting, async (daemon) => {
    const { stderr, results } = await upload(daemon, temporaryFile("a.jsonl", ["{oops}", ...lines].join("\n")));
    const line = Number(stderr.match(/a\.jsonl: reading goes on at line (\d+)/)[1]);
    assert.deepEqual(results.slice(1).map(({ verdict }) => verdict.id), ids.slice(line - 2));
  }));

test("a batch that is too large is split, and a record that is too large is named", async () => {
  const [long] = await simulate(host, 1, "--hands", "40", "--seed", "2");
  await withDaemon({ ...trusting, args: ["--max-records", "3", "--max-record", "100KiB"] }, async (daemon) => {
    const { status, results } = await upload(daemon, temporaryFile("a", [long, ...lines.slice(0, 30)].join("\n")));
    assert.deepEqual([status, results[0].reason, results[0].id], [1, "too_large", JSON.parse(long).id]);
    assert.deepEqual(results.slice(1).map(({ verdict }) => verdict.id), ids.slice(0, 30));
  });
});

test("a 413 that comes while the body is still going out is seen as one", async () => {
  const log = Array.from({ length: 60000 }, () => ({ act: "abort", sig: randomBytes(64).toString("hex") }));
  const huge = { ...records[0], log: [...records[0].log.slice(0, 3), ...log] };
  await withDaemon({ args: ["--max-upload", "64KiB"] }, async (daemon) => {
    const { status, results } = await upload(daemon, temporaryFile("a", JSON.stringify(huge)));
    assert.deepEqual([status, results[0].reason], [1, "too_large"]);
  });
});

test("the exit status, and what to do about an untrusted host", () =>
  withDaemon(trusting, async (daemon) => {
    const foreign = await daemon.jinhua(["upload", vectorPath("games")]);
    assert.equal(foreign.status, 1);
    assert.match(foreign.stdout, /jinhuad --trust 6b6f87c2/);
    assert.equal((await upload(daemon, temporaryFile("empty", ""))).status, 1);
    const missing = await upload(daemon, join(temporaryFolder(), "missing"), temporaryFile("a", lines[0]));
    assert.deepEqual([missing.status, missing.results.length], [2, 1]);
    assert.match(missing.stderr, /missing: No such file/);
  }));

test("a short compressed file is sent as it is, and small ones share a batch", async () => {
  const text = lines.slice(0, 20).join("\n");
  const files = [await zstd(text, "-9"), gzipSync(text), await zstd(lines[0], "-9"), await zstd(lines[1], "-9")];
  const paths = files.map((bytes) => temporaryFile("a", bytes));
  const send = (...chosen) => withMock([storedOne], (url) => jinhua(["upload", "--server", url, ...chosen]));
  for (const [i, encoding] of ["zstd", "gzip", "zstd"].entries()) {
    const [{ headers, body }, ...others] = await send(paths[i]);
    assert.deepEqual([headers["content-encoding"], body.equals(files[i]), others], [encoding, true, []]);
  }
  const bodies = (await send(...paths)).map(({ body }) => body);
  assert.equal(bodies.length, 3);
  assert.ok(bodies.some((body) => body.includes(files[2]) && body.includes(files[3])));
  await withDaemon(trusting, async (daemon) => assert.equal((await assertAsVerify(daemon, ...paths)).status, 0));
});

test("a long file or pipe of short frames is sent as it is, as far as they end between records", async () => {
  const part = `${lines.slice(0, 10).join("\n")}\n`;
  const copies = Math.ceil((4 << 20) / part.length);
  for (const pack of [zstd, gzipSync]) {
    const whole = Buffer.concat(Array(copies).fill(await pack(part)));
    const requests = await withMock([storedOne], (url) => jinhua(["upload", "--server", url, "-"], { input: whole }));
    assert.ok(requests.length > 1 && Buffer.concat(requests.map(({ body }) => body)).equals(whole));
    const halves = [part.repeat(copies >> 1) + lines[10].slice(0, 99), lines[10].slice(99)];
    const astride = await Promise.all(halves.map((text) => pack(text)));
    const files = [Buffer.concat([whole, ...astride]), Buffer.concat([...astride, await pack("\n"), whole])];
    await withDaemon(trusting, async (daemon) => {
      const { status } = await assertAsVerify(daemon, ...files.map((bytes) => temporaryFile("a", bytes)));
      assert.equal(status, 0);
    });
  }
});

test("small files of any compression share a batch, and a broken one swallows no other", () =>
  withDaemon(trusting, async (daemon) => {
    const cut = ['{"note":"}', '{"}'];
    const frames = await Promise.all([lines[0], ...cut, lines[1]].map((text) => zstd(text)));
    const mixed = [await zstd(lines[2]), gzipSync(lines[3]), lines[4], await zstd(lines[5])];
    for (const [files, stored] of [[frames, 2], [mixed, 4]]) {
      const { results } = await assertAsVerify(daemon, ...files.map((bytes) => temporaryFile("a", bytes)));
      assert.deepEqual([results.length, results.filter((result) => result.stored === "new").length], [4, stored]);
    }
  }));

test("a compressed file that the daemon will not take as it is still arrives", () =>
  withDaemon(trusting, async (daemon) => {
    const wide = temporaryFile("wide.zst", await zstd(lines.slice(0, 10).join("\n"), "--long=27"));
    const faulty = temporaryFile("faulty.zst", await zstd([...lines.slice(10, 20), "{}", lines[20]].join("\n")));
    const { results } = await assertAsVerify(daemon, faulty, wide);
    assert.equal(results.filter(({ stored }) => stored === "new").length, 21);
  }));

test("it tries again after a 503, no sooner than asked, and after a lost connection", async () => {
  const results = [{ stored: "new", verdict: { status: "verified", id: "a\x1b[2J" } }];
  const answers = [answer(503, {}, { "retry-after": "1" }), (response) => response.destroy(), answer(200, { results })];
  const token = temporaryFile("token", "\ufeff secret\r\n");
  const requests = await withMock(answers, async (url) => {
    const args = ["upload", "--server", `${url}/prefix/`, "--token-file", token, "-"];
    const { status, stdout } = await jinhua(args, { input: lines[0] });
    assert.equal(status, 0);
    assert.ok(stdout.includes("a\\u001b[2J"));
  });
  assert.equal(requests.length, 3);
  assert.ok(requests[1].time - requests[0].time > 900);
  for (const { url, headers, body } of requests) {
    assert.deepEqual([url, headers.authorization], ["/prefix/v1/games", "Bearer secret"]);
    assert.deepEqual([headers["content-encoding"], body], ["zstd", requests[0].body]);
  }
});

test("a refusal, or an answer from something else, ends it with the cause", async () => {
  const cases = [
    [answer(507, { detail: "the disk is full" }), /answered 507: the disk is full/],
    [answer(200, "welcome"), /does not answer as jinhuad does/],
    [answer(401, {}), /needs a token/],
  ];
  for (const [reply, cause] of cases) {
    const requests = await withMock([reply], async (url) => {
      const { status, stderr } = await jinhua(["upload", "--server", url, "-"], { input: lines[0] });
      assert.equal(status, 2);
      assert.match(stderr, cause);
    });
    assert.equal(requests.length, 1);
  }
});

test("a request that may have been carried out is not sent twice", async () => {
  const requests = await withMock([(response) => response.destroy()], async (url) => {
    const args = ["rule", "ab".repeat(32), "--exclude", "--referee", "r", "--reason", "why", "--server", url];
    assert.match((await jinhua(args)).stderr, /may have carried out/);
  });
  assert.equal(requests.length, 1);
});
