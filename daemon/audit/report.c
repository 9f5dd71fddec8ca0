#include "audit/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void report_put_host(struct json_writer *json, const struct host_tally *host)
{
    const char *signed_basis = host->trusted_games == host->games ? "trusted" : "untrusted";
    json_put_text(json, "host", host->key);
    json_put_text(json, "host_name", host->name.text);
    json_put_text(json, "basis", host->key ? signed_basis : "transcript");
}

void report_put_game(struct json_writer *json, const struct game_name *game)
{
    json_put_text(json, "id", game->id);
    if (game->signed_by == SIGNED_BY_NOBODY)
        json_put_text(json, "digest", NULL);
    else
        json_put_hex(json, "digest", game->order.identity, HASH_SIZE);
    json_put_text(json, "started", instant_format(game->order.started_at).text);
    json_put_text(json, "signed_by", signed_by_names[game->signed_by]);
}

void report_put_points(struct json_writer *json, const char *name, points_sum points)
{
    const int64_t eighteen_digits = 1000000000000000000;
    long long high = (long long)(points / eighteen_digits), low = (long long)(points % eighteen_digits);
    char text[2 * DECIMAL_MAX + 1];
    int length =
        high ? snprintf(text, sizeof text, "%lld%018lld", high, llabs(low)) : snprintf(text, sizeof text, "%lld", low);
    json_put_raw(json, name, text, (size_t)length);
}

/* It is spelt from whole numbers, so that no locale can put a comma in it. */
void report_put_tenths(struct json_writer *json, const char *name, double value)
{
    long long tenths = llround(value * 10);
    char text[DECIMAL_MAX + 4];
    int length =
        snprintf(text, sizeof text, "%s%lld.%lld", tenths < 0 ? "-" : "", llabs(tenths) / 10, llabs(tenths) % 10);
    json_put_raw(json, name, text, (size_t)length);
}

void report_put_evidence(struct json_writer *json, const char *name, double evidence)
{
    report_put_tenths(json, name, evidence / M_LN10);
}

void report_put_kind_counts(struct json_writer *json, const char *name, const int64_t counts[KIND_COUNT])
{
    json_open_object(json, name);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        json_put_integer(json, tile_names[kind], counts[kind]);
    json_close_object(json);
}

const char *report_name_of(struct host_tally *host, const char *account)
{
    return ((struct account_tally *)keyed_get(&host->accounts, account, sizeof(struct account_tally)))->name.text;
}
