import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { run, vectorPath, withDaemon } from "../e2e/harness.mjs";

test("promtool finds nothing wrong with the metrics", () =>
  withDaemon({}, async (daemon) => {
    await daemon.post("/v1/games", readFileSync(vectorPath("games")));
    for (const path of ["/v1/games", `/v1/games/${"0".repeat(64)}`, '/no"where']) await daemon.get(path);
    const { text } = await daemon.get("/metrics");
    assert.match(text, /_bucket\{/);
    const { status, stdout, stderr } = await run("promtool", ["check", "metrics"], { input: text });
    assert.deepEqual([status, stdout + stderr], [0, ""]);
  }));
