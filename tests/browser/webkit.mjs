// WebKitGTK, the engine of Safari and of every browser on iOS, through WebDriver. It needs a display: see browser.mk.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const KEYS = {
  Tab: "\ue004",
  Enter: "\ue007",
  Shift: "\ue008",
  Escape: "\ue00c",
  Space: " ",
  ArrowLeft: "\ue012",
  ArrowRight: "\ue014",
};

// The window cannot be as narrow as a phone, so the page is drawn at twice its size.
const SCALE = 2;
const SETTINGS = {
  GDK_DPI_SCALE: String(SCALE),
  WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  NO_AT_BRIDGE: "1",
  TZ: "Asia/Shanghai",
  LANG: "C.UTF-8",
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function command(method, url, body) {
  const response = await fetch(url, { method, body: JSON.stringify(body) });
  const { value } = await response.json();
  assert.ok(response.ok, `${url}: ${value?.error}: ${value?.message}`);
  return value;
}

/** Runs in the page. WebDriver shows no console, so the first command after a load starts to listen for errors. */
function newErrors() {
  if (!window.errorsSeen) {
    window.errorsSeen = [];
    addEventListener("error", ({ message }) => window.errorsSeen.push(message));
    addEventListener("unhandledrejection", ({ reason }) => window.errorsSeen.push(String(reason)));
  }
  return window.errorsSeen.splice(0);
}

/** Runs in the page. WebDriver's own click misses on a scaled page. */
function clickUncovered(element) {
  element.scrollIntoView({ block: "center" });
  const { left, top, width, height } = element.getClientRects()[0];
  const uppermost = document.elementFromPoint(left + width / 2, top + height / 2);
  if (!element.contains(uppermost)) throw new Error(`${element.outerHTML} is covered`);
  element.focus();
  element.click();
}

/** The Tab of driver.mjs, which adds the page's errors to `errors`. */
function tabOf(session, errors) {
  const post = (path, body = {}) => command("POST", session + path, body);
  const evaluate = async (action, argument = null) => {
    const script = `return [(${newErrors})(), (${action})(arguments[0])]`;
    const [seen, result] = await post("/execute/sync", { script, args: [argument] });
    errors.push(...seen);
    return result;
  };
  return {
    goto: (url) => post("/url", { url }),
    back: () => post("/back"),
    evaluate,
    element: evaluate,
    click: (element) => evaluate(clickUncovered, element),
    type: (element, text) => post(`/element/${element[ELEMENT]}/value`, { text }),
    press(chord) {
      const keys = chord.split("+").map((key) => KEYS[key] ?? key);
      const downs = keys.map((value) => ({ type: "keyDown", value }));
      const ups = keys.reverse().map((value) => ({ type: "keyUp", value }));
      return post("/actions", { actions: [{ type: "key", id: "keyboard", actions: [...downs, ...ups] }] });
    },
    resize: (width, height) => post("/window/rect", { width: SCALE * width, height: SCALE * height }),
  };
}

export async function openWebKit() {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const env = { ...process.env, ...SETTINGS };
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
  await once(driver, "spawn");
  while (!(await fetch(`${origin}/status`).catch(() => false))) {
    assert.equal(driver.exitCode, null, "WebKitWebDriver ended");
    await sleep(20);
  }
  return {
    async withTab(url, _, use) {
      const { sessionId } = await command("POST", `${origin}/session`, { capabilities: {} });
      const [session, errors] = [`${origin}/session/${sessionId}`, []];
      const tab = tabOf(session, errors);
      try {
        await tab.goto(url);
        await use(tab);
        await tab.evaluate(() => null);
      } finally {
        await command("DELETE", session);
        assert.deepEqual(errors, []);
      }
    },
    close: () => driver.kill(),
  };
}
