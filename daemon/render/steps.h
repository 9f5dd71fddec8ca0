/* A replay as JSON, for a page that knows no rules: schema/replay.schema.json. */
#ifndef JINHUA_RENDER_STEPS_H
#define JINHUA_RENDER_STEPS_H

#include "json/writer.h"
#include "verify/verdict.h"

/*
 * Every member but `verdict`, into an object that the caller opens and closes; none of them depends on the language.
 * There is one step for each entry of the log, or none if the record is unauthentic.
 */
void json_put_replay_members(struct json_writer *json, const struct record *record, const struct verdict *verdict);

#endif
