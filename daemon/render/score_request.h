/* "What is this hand worth?", asked and answered in JSON, for the tool, the API and the library alike. */
#ifndef JINHUA_RENDER_SCORE_REQUEST_H
#define JINHUA_RENDER_SCORE_REQUEST_H

#include "record/rules_json.h"
#include "rules/score.h"

struct score_request {
    struct win win;
    struct house_rules rules;
};

/*
 * Reads {"wild": "9s", "hand": "123456m55789p23s", "melds": ["111z"], "win": "4s", "by": "discard", "flags": [],
 * "dealer": false, "rules": {}}; only "wild", "hand" and "win" are required. Refuses a hand that could not occur.
 */
bool score_request_from_json(const struct json_value *ask, struct score_request *asked, struct error *error);

/* Refuses a way of winning that the tiles, the flags or the rules exclude, in words that a player can read. */
bool score_request_can_occur(const struct score_request *asked, struct error *error);

enum no_win { NO_WIN_SHAPE, NO_WIN_DISCARDED_WILDCARD, NO_WIN_TOO_FEW_DOUBLES };

/* For a hand that does not win. */
enum no_win why_no_win(const struct score_request *asked);

/*
 * Writes {"wins": false}, or {"wins": true, "doubles", "points", "patterns"}, and returns `wins`. With `explained`
 * it adds "reading" and "sum" to a win, and "waits" (the tiles that would have won) otherwise, with a
 * "reason" where a rule is at fault and not the shape.
 */
bool json_put_answer(struct json_writer *json, const char *name, const struct score_request *asked, bool explained);

#endif
