// Fields for a span of days or times, and the instants that they stand for.
import { field } from "./forms.js";
import { say } from "../common/words.js";

const MINUTE_MILLISECONDS = 60_000;

export const dayFields = () => [
  field(say("From"), "from", { type: "date", min: "1970-01-02", max: "9999-12-30" }),
  field(say("To"), "to", { type: "date", min: "1970-01-02", max: "9999-12-30" }),
];

/** The same, each with a time of day. */
export function timeFields() {
  const [from, to] = dayFields();
  const time = { type: "time" };
  return [from, field(say("From this time"), "from_time", time), to, field(say("Until this time"), "to_time", time)];
}

/**
 * Those fields as the API's instants, in the reader's time zone. The last day or minute is included. An end that has
 * only a time is the next such time: from 22:00 on the 3rd until 02:00 ends on the 4th.
 * @param {Record<string, string>} values
 */
export function dayRange({ from, to, from_time: fromTime, to_time: toTime }) {
  if ((fromTime && !from) || (toTime && !from && !to)) throw new Error(say("Choose the day as well as the time."));
  const start = from ? new Date(`${from}T${fromTime || "00:00"}`) : undefined;
  const end = to || toTime ? new Date(`${to || from}T${toTime || "23:59"}`) : undefined;
  if (start && end && !to && end < start) end.setDate(end.getDate() + 1);
  if (start && end && end < start) throw new Error(say("The end is before the start. Check the days and times."));
  return { from: start?.toISOString(), to: end && new Date(end.getTime() + MINUTE_MILLISECONDS).toISOString() };
}
