#include "audit/audit.h"

#include <stdlib.h>
#include <string.h>

#include "audit/report.h"
#include "base/memory.h"

struct audit *audit_new(const struct audit_options *options)
{
    struct audit *audit = allocate(1, sizeof *audit);
    audit->options = *options;
    pthread_mutex_init(&audit->lock, NULL);
    return audit;
}

void audit_free(struct audit *audit)
{
    tally_free(audit);
    pthread_mutex_destroy(&audit->lock);
    free(audit);
}

static bool seats_account(const struct header *header, const char *account)
{
    return !account || strcmp(header->parties[PARTY_SEAT0].account, account) == 0 ||
           strcmp(header->parties[PARTY_SEAT1].account, account) == 0;
}

static bool is_in_scope(const struct audit_options *options, const struct header *header)
{
    return (!options->event || strcmp(header->event, options->event) == 0) && seats_account(header, options->account) &&
           seats_account(header, options->opponent) &&
           (!options->from || instant_compare(header->started_at, *options->from) >= 0) &&
           (!options->to || instant_compare(header->started_at, *options->to) < 0);
}

static void count_under_lock(struct audit *audit, int64_t *count)
{
    pthread_mutex_lock(&audit->lock);
    (*count)++;
    pthread_mutex_unlock(&audit->lock);
}

bool audit_measure(struct audit *audit, const struct record *record, const struct verdict *verdict, struct buffer *out)
{
    if (record && !is_in_scope(&audit->options, &record->header))
        return false;
    if (!record || verdict->status <= STATUS_INCOMPLETE) {
        count_under_lock(audit, &audit->unusable);
        return false;
    }
    measured_write(out, &audit->options, record, verdict);
    return true;
}

void audit_enter(struct audit *audit, const char *measured, struct audit_standing standing)
{
    struct measured game;
    measured_read(measured, &game);
    pthread_mutex_lock(&audit->lock);
    tally_game(audit, &game, standing);
    pthread_mutex_unlock(&audit->lock);
}

void audit_add(struct audit *audit, const struct record *record, const struct verdict *verdict,
               struct audit_standing standing)
{
    struct buffer measured = {0};
    if (audit_measure(audit, record, verdict, &measured))
        audit_enter(audit, measured.data, standing);
    buffer_free(&measured);
}

void audit_count_repeat(struct audit *audit)
{
    count_under_lock(audit, &audit->repeats);
}

void audit_count_pruned(struct audit *audit)
{
    count_under_lock(audit, &audit->pruned);
}

void audit_count_erased(struct audit *audit)
{
    count_under_lock(audit, &audit->erased);
}

static void put_hosts(struct json_writer *json, const struct audit *audit)
{
    json_open_array(json, "hosts");
    for (size_t i = 0; i < audit->hosts.count; i++) {
        const struct host_tally *host = audit->hosts.items[i].value;
        json_open_object(json, NULL);
        report_put_host(json, host);
        json_put_integer(json, "games", host->games);
        json_put_integer(json, "signed_by_host_alone", host->host_signed_games);
        report_put_kind_counts(json, "indicators", host->indicators);
        report_put_kind_counts(json, "dealt", host->dealt);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_members(struct json_writer *json, struct audit *audit)
{
    keyed_sort(&audit->hosts);
    for (size_t i = 0; i < audit->hosts.count; i++) {
        struct host_tally *host = audit->hosts.items[i].value;
        keyed_sort(&host->accounts);
        keyed_sort(&host->causes);
        for (size_t j = 0; j < host->accounts.count; j++)
            keyed_sort(&((struct account_tally *)host->accounts.items[j].value)->opponents);
    }
    json_put_integer(json, "games", audit->games);
    json_put_integer(json, "repeats", audit->repeats);
    json_put_integer(json, "unusable", audit->unusable);
    json_put_integer(json, "pruned", audit->pruned);
    json_put_integer(json, "erased", audit->erased);
    put_hosts(json, audit);
    report_put_owed(json, audit);
    report_put_undecided(json, audit);
    report_put_causes(json, audit);
    report_put_players(json, audit);
    if (!audit->options.only_luck)
        report_put_suspects(json, audit);
}

void audit_write(struct buffer *out, struct audit *audit)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    put_members(&json, audit);
    json_close_object(&json);
    json_finish(&json);
}
