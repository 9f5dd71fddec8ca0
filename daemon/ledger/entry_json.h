/* What referees enter, rulings, attested results and directives, as JSON. What is read points into the JSON value. */
#ifndef JINHUA_LEDGER_ENTRY_JSON_H
#define JINHUA_LEDGER_ENTRY_JSON_H

#include "json/value.h"
#include "ledger/leaf.h"

/* In one request. */
enum { RESULTS_MAX = 10000 };

/* What one player wins the other loses, unless one has 0 or the game was forfeited. Anything else is a slip. */
bool points_check(const int64_t points[SEAT_COUNT], bool is_forfeit, struct error *error);

/* A forfeit is never a tie (equal penalties are a double forfeit),
 * and never a gain for a seat that is named as having forfeited. */
bool forfeit_check(const int64_t points[SEAT_COUNT], unsigned forfeiters, struct error *error);

/* "0", "1" or "both". */
bool forfeiters_from_text(const char *text, unsigned *forfeiters, struct error *error);

/* Text that is not blank; the member `reason`; and the member `round`, which may be absent. */
bool filled_from_json(const struct json_value *object, const char *name, const char **text, struct error *error);
bool reason_from_json(const struct json_value *object, const char **text, struct error *error);
bool round_from_json(const struct json_value *object, int *round, struct error *error);

/* A member that is true or false, and false if it is absent. */
bool switch_from_json(const struct json_value *object, const char *name, bool *is_on, struct error *error);

/* Reads the decision, the referee and the reason; the game and the time are the caller's to fill in. */
bool ruling_from_json(const struct json_value *object, struct ruling *ruling, struct error *error);

/* Reads all but the time. */
bool result_from_json(const struct json_value *object, struct result *result, struct error *error);

bool directive_from_json(const struct json_value *object, struct directive *directive, struct error *error);

/* These write into an object that the caller opens and closes. The first writes what ruling_from_json reads. */
void json_put_decision_members(struct json_writer *json, const struct ruling *ruling);
void json_put_ruling_members(struct json_writer *json, const struct ruling *ruling);

/* What result_from_json reads. */
void json_put_result_members(struct json_writer *json, const struct result *result);

/* A bye takes one seat, and these write only the seats that are taken. */
void json_put_players(struct json_writer *json, const struct player players[SEAT_COUNT]);
void json_put_points(struct json_writer *json, const struct player players[SEAT_COUNT], const int64_t *points);

#endif
