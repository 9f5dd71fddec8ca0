/* Verdicts as JSON and as text. */
#ifndef JINHUA_RENDER_VERDICT_H
#define JINHUA_RENDER_VERDICT_H

#include "json/writer.h"
#include "record/reader.h"
#include "render/proof.h"

void json_put_verdict(struct json_writer *json, const char *name, const struct record *record,
                      const struct verdict *verdict, const struct wording *wording);

/* The same members, into an object that the caller opens, adds to and closes. */
void json_put_verdict_members(struct json_writer *json, const struct header *header, const struct verdict *verdict,
                              const struct wording *wording);

/* One element of a verdict's "hands". */
void json_put_hand_result(struct json_writer *json, const char *name, const struct hand_result *hand,
                          const struct house_rules *rules);

/* The verdict on an item that has a problem. */
void json_put_malformed(struct json_writer *json, const char *name, const struct read_item *item,
                        const struct wording *wording);
void json_put_malformed_members(struct json_writer *json, const struct read_item *item, const struct wording *wording);

/* What a terminal shows of any verdict, whether it was reached here or sent by a daemon. */
struct verdict_summary {
    enum status status;
    enum proof proof;
    const char *id;
    const char *names[SEAT_COUNT]; /* NULL if malformed */
    const int64_t *points;         /* NULL if there was no replay */
    const uint8_t *digest;         /* NULL if there is none */
};

/* One line: whose word it rests on, the status, the game, its players and their points. */
void say_verdict_line(struct buffer *out, const struct wording *wording, const struct verdict_summary *summary);

/* That line, then each finding on its own, indented. */
void say_verdict(struct buffer *out, const struct wording *wording, const struct record *record,
                 const struct verdict *verdict);

#endif
