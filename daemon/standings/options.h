/* A table's options, from a query or a command line, and as JSON for requests and certificates. */
#ifndef JINHUA_STANDINGS_OPTIONS_H
#define JINHUA_STANDINGS_OPTIONS_H

#include "ledger/directive.h"
#include "standings/clock.h"
#include "standings/rank_keys.h"
#include "standings/roster.h"

#define LIST_SEPARATORS ", "

/* As JSON, nearly all of it the roster. */
enum { OPTIONS_BYTES_MAX = 2 << 20 };

/* `accept` is a set of findings' codes, and this one more. */
enum { ACCEPT_RESIGNED = 31 };

_Static_assert((int)FINDING_CODE_COUNT <= ACCEPT_RESIGNED, "a finding would be taken for a resignation");

/*
 * Zero has no option. The caller frees it, after a failure too.
 *
 * Old certificates are counted again from the options that they list. So a new member's zero must count as the first
 * release did, and a new default is an option that is set for new tables and written in their certificates.
 */
struct table_options {
    char event[TEXT_MAX + 1];
    struct trust hosts; /* none: any */
    bool has_from, has_to, has_rules, has_supersedes;
    struct instant from, to;
    struct house_rules rules;
    struct roster roster;
    uint32_t accept;           /* bit n: the finding with code n, or ACCEPT_RESIGNED */
    bool needs_all_signatures; /* signed_by=all */
    bool overrides_signed_by;  /* a client sends signed_by=host, against the event's setting */
    uint8_t supersedes[HASH_SIZE];
    struct rank_order rank_by;
    int round; /* the last that counts, or NO_ROUND for all */

    /* Of the times in table.html. The daemon sets the clock from the zone. */
    char timezone[TEXT_MAX + 1];
    bool has_utc_offset;
    struct zone_clock clock;

    uint32_t given; /* which options were, even as nothing; only options.c knows the bits */

    /*
     * Set by a certificate of version 1, whose results replace by id alone, whose bundle withholds no game, and whose
     * rules are by default its first game's.
     */
    bool counts_as_version_1;

    /* These two do not change the table. */
    bool allow_held;
    enum language language; /* of table.html */
};

/* One option as text. `host`, `accept`, `rules` and `rank_by` take lists with commas; `roster` is JSON. */
bool options_set(struct table_options *options, const char *name, const char *value, struct error *error);

/* Call it after the last options_set. */
bool options_check(const struct table_options *options, struct error *error);

/* Reads an object over `options`, and checks the outcome. */
bool options_from_json(const struct json_value *object, struct table_options *options, struct error *error);

/* The same for an event's settings, of which it takes only the options that were not given. */
bool options_add_settings(const struct json_value *settings, struct table_options *options, struct error *error);
void options_mark_given(struct table_options *options, const char *name);

void options_free(struct table_options *options);

/* As members of an open object: all that were given but `allow_held` and `lang`. */
void json_put_counting_options(struct json_writer *json, const struct table_options *options);

/* Those that were given; `allow_held` and `lang` only if `all`. */
void json_put_options(struct json_writer *json, const char *name, const struct table_options *options, bool all);

/* `rank_by`, `round`, `timezone` and its clock, as far as they were given. Certificates have these very bytes. */
void json_put_ranking_options(struct json_writer *json, const struct table_options *options);

void json_put_hosts(struct json_writer *json, const char *name, const struct trust *hosts);

/* Adds the codes in a list with commas to a set. */
bool findings_from_text(const char *text, uint32_t *findings, struct error *error);

/* The same for `accept`, whose list may also have "resigned". */
bool accepted_from_text(const char *text, uint32_t *accept, struct error *error);

/* Whether a game that ended in this way may count without a referee's ruling. */
bool accepts_ending(uint32_t accept, enum ending ending);

bool options_cover_time(const struct table_options *options, struct instant started);

/* Whether a game is in scope; `host` is NULL for an attested result. */
bool options_cover(const struct table_options *options, const struct label *label, const uint8_t *host);

extern const char *const language_tags[LANGUAGE_COUNT];

#endif
