/* The members `owed` and `undecided`. */
#include <stdlib.h>

#include "audit/report.h"

/* For items that begin with their game's name. */
static int by_game(const void *a, const void *b)
{
    return game_order_compare(&((const struct game_name *)a)->order, &((const struct game_name *)b)->order);
}

static void put_debt(struct json_writer *json, const struct debt *debt)
{
    json_open_object(json, NULL);
    report_put_game(json, &debt->game);
    json_put_text(json, "opponent", debt->opponent);
    json_put_integer(json, "due", debt->due);
    json_put_integer(json, "paid", debt->paid);
    json_put_integer(json, "points", debt->due - debt->paid);
    json_put_bool(json, "ruled", debt->is_ruled);
    json_close_object(json);
}

static void put_account(struct json_writer *json, const struct host_tally *host, const struct keyed_item *item)
{
    struct account_tally *account = item->value;
    points_sum sum = 0;
    for (size_t i = 0; i < account->debt_count; i++)
        sum += account->debts[i].due - account->debts[i].paid;
    if (sum == 0)
        return;
    qsort(account->debts, account->debt_count, sizeof *account->debts, by_game);
    json_open_object(json, NULL);
    json_put_text(json, "account", item->key);
    json_put_text(json, "name", account->name.text);
    report_put_points(json, "points", sum);
    report_put_host(json, host);
    json_open_array(json, "games");
    for (size_t i = 0; i < account->debt_count; i++)
        put_debt(json, &account->debts[i]);
    json_close_array(json);
    json_close_object(json);
}

void report_put_owed(struct json_writer *json, struct audit *audit)
{
    json_open_array(json, "owed");
    for (size_t i = 0; i < audit->hosts.count; i++) {
        const struct host_tally *host = audit->hosts.items[i].value;
        for (size_t j = 0; j < host->accounts.count; j++)
            put_account(json, host, &host->accounts.items[j]);
    }
    json_close_array(json);
}

static void put_undecided(struct json_writer *json, const struct host_tally *host, const struct undecided_game *game)
{
    json_open_object(json, NULL);
    report_put_game(json, &game->game);
    json_open_array(json, "accounts");
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        json_put_text(json, NULL, game->accounts[seat]);
    json_close_array(json);
    json_put_pair(json, "paid", game->paid);
    json_open_array(json, "reasons");
    if (game->is_in_conflict)
        json_put_text(json, NULL, "conflict");
    for (int code = 0; code < FINDING_CODE_COUNT; code++)
        if (game->findings >> code & 1)
            json_put_text(json, NULL, finding_table[code].name);
    json_close_array(json);
    report_put_host(json, host);
    json_close_object(json);
}

void report_put_undecided(struct json_writer *json, struct audit *audit)
{
    json_open_array(json, "undecided");
    for (size_t i = 0; i < audit->hosts.count; i++) {
        struct host_tally *host = audit->hosts.items[i].value;
        if (host->undecided_count)
            qsort(host->undecided, host->undecided_count, sizeof *host->undecided, by_game);
        for (size_t j = 0; j < host->undecided_count; j++)
            put_undecided(json, host, &host->undecided[j]);
    }
    json_close_array(json);
}
