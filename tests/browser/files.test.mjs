// Files that cannot be verified.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { gameNamed } from "../e2e/disputes.mjs";
import { startDaemon, temporaryFolder } from "../e2e/harness.mjs";
import { launchChromium, withPage } from "./chromium.mjs";

const args = ["--public", "--max-upload", "100000"];
const [daemon, browser] = await Promise.all([startDaemon({ args }), launchChromium()]);
after(() => Promise.all([daemon.stop(), browser.close()]));
const onPage = (use) => withPage(browser, `${daemon.url}/?page=verify`, { refusals: [413] }, use);

const { text } = gameNamed("a-0003");
const picture = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
const FILES = [
  ["shot.png", picture, "is not a game log."],
  ["large.png", Buffer.concat([picture, randomBytes(200_000)]), "is not a game log."],
  ["rules.pdf", "%PDF-1.7\n1 0 obj\n<< >>", "is not a game log."],
  ["logs.zip", `PK\x03\x04\x14\x00\x00\x00\n${text}`, "is not a game log."],
  ["shot.png.gz", gzipSync(picture), "is not a game log, or is damaged"],
  ["letter.txt", "Dear support,\n", "is not a game log, or is damaged"],
  ["cut.json", text.slice(0, 500), "is not a game log, or is damaged"],
  ["many.jsonl", `${text}\n`.repeat(100), "is too large. Compress it"],
  ["many.gz", gzipSync(randomBytes(200_000)), "is too large even when compressed"],
];

test("each is refused in plain words", () =>
  onPage(async (page) => {
    for (const [name, content, words] of FILES) {
      await page.locator("[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
      await page.getByText(`${name} ${words}`).waitFor();
      assert.doesNotMatch(await page.locator("main").innerText(), /JSON|Records in|413/);
    }
  }));

test("a dropped folder is called one", () =>
  onPage(async (page) => {
    const { x, y } = await page.locator(".dropzone").boundingBox();
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: [temporaryFolder()], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
    await page.getByText("That is a folder.").waitFor();
  }));
