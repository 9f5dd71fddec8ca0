// HTTP by hand, for what a well-behaved client would never send.
import { once } from "node:events";
import { connect } from "node:net";

/** Splits what a connection received into its replies: {status, headers, body}. */
export function parseReplies(text, { head = false } = {}) {
  const replies = [];
  for (let end; (end = text.indexOf("\r\n\r\n")) >= 0; ) {
    const [first, ...lines] = text.slice(0, end).split("\r\n");
    const headers = Object.fromEntries(lines.map((line) => line.split(": ")).map(([k, v]) => [k.toLowerCase(), v]));
    const length = head && !replies.length ? 0 : Number(headers["content-length"] ?? 0);
    replies.push({ status: Number(first.split(" ")[1]), headers, body: text.slice(end + 4, end + 4 + length) });
    text = text.slice(end + 4 + length);
  }
  return replies;
}

/** A connection to the daemon. `received` gives all that it was sent, once it has closed. */
export async function open(daemon, options) {
  const socket = connect({ host: "127.0.0.1", port: daemon.port, ...options });
  socket.text = "";
  socket.on("error", () => {}); // A reset is one of the ways in which the daemon ends a connection.
  socket.setEncoding("latin1").on("data", (text) => (socket.text += text));
  socket.received = new Promise((resolve) => socket.on("close", () => resolve(socket.text)));
  await once(socket, "connect");
  return socket;
}

/** Sends the parts, and gives the replies once the daemon has closed the connection. */
export async function exchange(daemon, ...parts) {
  const socket = await open(daemon);
  for (const part of parts) socket.write(part);
  return parseReplies(await socket.received);
}

export const head = (line, ...headers) => [`${line} HTTP/1.1`, "Host: test", ...headers, "", ""].join("\r\n");

/** One sample of /metrics, such as "jinhua_connections". */
export async function metric(daemon, name) {
  const line = (await daemon.get("/metrics")).text.split("\n").find((each) => each.startsWith(`${name} `));
  return Number(line?.slice(name.length) ?? 0);
}
