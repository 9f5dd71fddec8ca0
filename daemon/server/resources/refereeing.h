/* What the resources for rulings, results, standings and tables share. */
#ifndef JINHUA_SERVER_RESOURCES_REFEREEING_H
#define JINHUA_SERVER_RESOURCES_REFEREEING_H

#include "server/request.h"
#include "standings/table.h"

/* Replies with the rows that store_annex finds, as the list `name`. */
void reply_annex(struct request *request, const char *name, enum annex_kind kind, const uint8_t *subject);

/* The member `receipt`, for an item of a write that succeeded. */
void json_put_receipt(struct json_writer *json, const struct store_write *write, size_t index);

/* The member `stored`, for the same. */
void json_put_stored(struct json_writer *json, const struct store_write *write, size_t index);

/* Only an outdated entry has had no reply. */
enum entry_outcome { ENTRY_STORED, ENTRY_REFUSED, ENTRY_OUTDATED };

/* Stores a write that was decided from the ledger's first `size` leaves. If it is stored, the caller replies. */
enum entry_outcome request_enter(struct request *request, struct store_write *write, uint64_t size);

/* Repeats an attempt, which reads the ledger and decides anew each time, while others' entries make it outdated. */
void request_until_current(struct request *request,
                           enum entry_outcome (*attempt)(struct request *request, void *context), void *context);

/* What json_put_options writes, as a value for the caller to free. */
struct json_value *options_as_json(const struct table_options *options, bool all);

/* An event's table as of one moment. Zero is an empty one. */
struct current_table {
    struct checkpoint head;
    struct evidence evidence;
    struct table table;
};

/* As the request_ functions do, these have replied if they give false. The caller frees either way. */
bool request_options(struct request *request, struct table_options *options);
bool request_evidence(struct request *request, const char *event, struct current_table *current);
bool request_add_settings(struct request *request, struct table_options *options);

/* The event's settings fill in the options that were not given. */
bool request_table(struct request *request, struct table_options *options, struct current_table *current);

/* From the evidence that it has. If this fails, the request has the error, but no reply yet. */
bool current_table_make(struct request *request, struct table_options *options, struct current_table *current);
void current_table_free(struct current_table *current);

#endif
