// How a table counts a game, in words.
import { phrase, say } from "./words.js";

/** @type {Record<string, string>} */
const CAUSE_TITLES = {
  conflict: phrase("In conflict"),
  other_rules: phrase("Other house rules"),
  off_roster: phrase("Not on the roster"),
  untrusted_host: phrase("Host not trusted"),
  findings: phrase("Has findings"),
  host_signed: phrase("Not signed by the players"),
  id_taken: phrase("Another game's result has this id"),
  doubtful_account: phrase("An account looks like another"),
  resigned: phrase("A player resigned"),
  excluded: phrase("Excluded by a referee"),
  outruled: phrase("Another game with its id counts instead"),
  no_round: phrase("In no round"),
  later_round: phrase("Of a later round"),
  withdrawn: phrase("Withdrawn by a referee"),
  disqualified: phrase("A player is disqualified"),
};

/** @type {Record<string, string>} */
const NOT_COUNTED = {
  held: phrase("This game is held. It does not count until a referee rules on it."),
  replaced: phrase("This game does not count. A result that a referee entered takes its place."),
  out_of_scope: phrase("This game does not count. It is outside the event's dates or hosts."),
  no_table: phrase("This game does not count yet. The organiser has to set the event up first."),
};

/** @param {string} cause */
export const causeTitle = (cause) => say(CAUSE_TITLES[cause] ?? cause);

/** @param {string} treatment of a game that does not count */
export const whyNotCounted = (treatment) => say(NOT_COUNTED[treatment] ?? phrase("The game does not count."));
