#include "store/search/criteria.h"

#include <stdlib.h>

static const struct instant end_of_time = {.seconds = END_OF_TIME_SECONDS};

void criteria_open(struct criteria *criteria, struct sql *sql, const struct game_search *search)
{
    *criteria = (struct criteria){.search = search,
                                  .first_period = search->from ? period_of(*search->from) : 0,
                                  .last_period = period_of(search->to ? *search->to : end_of_time)};
    if (!search->nickname)
        return;
    nickname_fold(search->nickname, &criteria->nickname);
    criteria->nicknamed = games_with_keys(sql, index_keys_of_nickname(&criteria->nickname));
}

void criteria_close(struct criteria *criteria)
{
    free(criteria->nicknamed.games);
}

/* Adds the list for a key that has a twin. */
static void add_twinned(struct intersection *intersection, const struct game_search *search, int64_t key)
{
    bool is_flagged = search->finding || (search->status && *search->status == STATUS_FLAGGED);
    intersection_add_key(intersection, is_flagged ? flagged_twin(key) : key);
}

static void add_account(struct intersection *intersection, const struct game_search *search, const char *account)
{
    if (search->event)
        add_twinned(intersection, search, index_key_of_pair(INDEX_EVENT_ACCOUNT, search->event, account));
    else
        add_twinned(intersection, search, index_key_of_text(INDEX_ACCOUNT, account));
}

void criteria_add_lists(const struct criteria *criteria, struct intersection *intersection)
{
    const struct game_search *search = criteria->search;
    if (search->id)
        intersection_add_key(intersection, index_key_of_text(INDEX_ID, search->id));
    if (search->account)
        add_account(intersection, search, search->account);
    else if (search->event)
        add_twinned(intersection, search, index_key_of_text(INDEX_EVENT, search->event));
    if (search->other_account)
        add_account(intersection, search, search->other_account);
    if (search->name)
        add_twinned(intersection, search, index_key_of_text(INDEX_NAME, search->name));
    if (search->nickname)
        intersection_add_games(intersection, &criteria->nicknamed);
    if (search->finding)
        intersection_add_key(intersection, index_key_of_finding(*search->finding));
    if (search->is_ruled && *search->is_ruled)
        intersection_add_ruled(intersection);
    if (search->status)
        intersection_add_key(intersection, index_key_of_status(*search->status));
    if (search->host)
        intersection_add_key(intersection, index_key_of_host(search->host));
}

static bool is_wanted(const char *wanted, const char *text, const char *other_text)
{
    return !wanted || strcmp(wanted, text) == 0 || (other_text && strcmp(wanted, other_text) == 0);
}

static bool has_nickname(const struct summary *game, const struct nickname *beginning)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        struct nickname nickname;
        nickname_fold(game->players[seat].name, &nickname);
        if (nickname_begins_with(&nickname, beginning))
            return true;
    }
    return false;
}

/* The lists only offer candidates: keys are short hashes, and a period may reach past either end of the range. */
bool criteria_match(const struct criteria *criteria, const struct summary *game, bool is_ruled)
{
    const struct game_search *search = criteria->search;
    return is_wanted(search->id, game->label.id, NULL) && is_wanted(search->event, game->label.event, NULL) &&
           is_wanted(search->account, game->players[0].account, game->players[1].account) &&
           is_wanted(search->other_account, game->players[0].account, game->players[1].account) &&
           is_wanted(search->name, game->players[0].name, game->players[1].name) &&
           (!search->host || memcmp(search->host, game->host, KEY_SIZE) == 0) &&
           (!search->status || *search->status == game->status) &&
           (!search->finding || game->findings >> *search->finding & 1) &&
           (!search->is_ruled || *search->is_ruled == is_ruled) &&
           (!search->from || instant_compare(*search->from, game->label.started_at) <= 0) &&
           (!search->to || instant_compare(game->label.started_at, *search->to) < 0) &&
           (!search->nickname || has_nickname(game, &criteria->nickname));
}
