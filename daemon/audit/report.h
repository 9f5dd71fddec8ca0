/* The parts of an audit's result, and what their rows share. Hosts, accounts and opponents are sorted by then. */
#ifndef JINHUA_AUDIT_REPORT_H
#define JINHUA_AUDIT_REPORT_H

#include "audit/tally.h"

void report_put_owed(struct json_writer *json, struct audit *audit);
void report_put_undecided(struct json_writer *json, struct audit *audit);
void report_put_causes(struct json_writer *json, struct audit *audit);
void report_put_players(struct json_writer *json, struct audit *audit);
void report_put_suspects(struct json_writer *json, struct audit *audit);

/* Each puts members into an open object. */
void report_put_host(struct json_writer *json, const struct host_tally *host);
void report_put_game(struct json_writer *json, const struct game_name *game);

void report_put_points(struct json_writer *json, const char *name, points_sum points);
void report_put_tenths(struct json_writer *json, const char *name, double value);

/* From a natural logarithm to one of base 10. */
void report_put_evidence(struct json_writer *json, const char *name, double evidence);
void report_put_kind_counts(struct json_writer *json, const char *name, const int64_t counts[KIND_COUNT]);

/* The name of an account that has played at the host. */
const char *report_name_of(struct host_tally *host, const char *account);

#endif
