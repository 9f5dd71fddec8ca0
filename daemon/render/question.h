/* "What is this hand worth?", asked and answered in JSON, for the tool, the API and the library alike. */
#ifndef JINHUA_RENDER_QUESTION_H
#define JINHUA_RENDER_QUESTION_H

#include "record/rules_json.h"
#include "rules/score.h"

struct question {
    struct win win;
    struct house_rules rules;
};

/*
 * Reads {"wild": "9s", "hand": "123456m55789p23s", "melds": ["111z"], "win": "4s", "by": "discard", "flags": [],
 * "rules": {}}; only "wild", "hand" and "win" are required. Refuses a hand that could not occur.
 */
bool question_from_json(const struct json_value *ask, struct question *question, struct error *error);

/*
 * Writes {"wins": false}, or {"wins": true, "doubles", "points", "patterns"}, and returns `wins`. With `explained`
 * it adds "reading" and "sum" to a win, and "waits" (the tiles that would have won) otherwise.
 */
bool json_put_answer(struct json_writer *json, const char *name, const struct question *question, bool explained);

#endif
