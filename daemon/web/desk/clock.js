// The times that a referee types are those on the event's clocks, wherever the browser is.
import { say } from "../common/words.js";

const MINUTE = 60_000;

/** As the daemon reads one. Anything else is a zone's name, with a slash or without: Asia/Shanghai, or Singapore. */
const OFFSET = /^(?:Z|UTC|GMT)?\s*(?:([-+])\s*(\d\d?):?(\d\d)?)?$/i;

/** @param {Record<string, any>} settings */
export const zoneOf = (settings) => settings.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;

/**
 * The milliseconds by which the zone's clocks are ahead of UTC.
 * @param {string} zone a name, or an offset such as +08:00 or UTC+8
 * @param {number} time
 */
function zoneOffset(zone, time) {
  const offset = zone.match(OFFSET);
  if (offset) {
    const [, sign = "+", hours = 0, minutes = 0] = offset;
    return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
  }
  try {
    // Swedish dates are written as ISO's are.
    const onTheClock = new Date(time).toLocaleString("sv-SE", { timeZone: zone }).replace(" ", "T");
    return Math.round((Date.parse(`${onTheClock}Z`) - time) / MINUTE) * MINUTE;
  } catch {
    throw new Error(say("This browser knows no time zone called %s. Give one such as Asia/Shanghai or +08:00.", zone));
  }
}

/**
 * @param {string} zone
 * @param {string} local as a datetime-local input has it
 */
export function instantIn(zone, local) {
  const written = Date.parse(`${local}Z`);
  const time = written - zoneOffset(zone, written - zoneOffset(zone, written));
  return new Date(time).toISOString().replace(".000", "");
}

/**
 * The reverse, to the minute.
 * @param {string} zone
 * @param {string} [instant] by default, now
 */
export function clockIn(zone, instant) {
  const time = instant ? Date.parse(instant.replace(" ", "T").toUpperCase()) : Date.now();
  return new Date(time + zoneOffset(zone, time)).toISOString().slice(0, "2027-03-01T20:00".length);
}

/** @type {(zone: string, instant: string) => string} */
export const timeIn = (zone, instant) => clockIn(zone, instant).replace("T", " ");
