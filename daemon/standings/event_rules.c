/* The rules that an event's games are held to: those given, or else the commonest. */
#include <stdlib.h>

#include "base/memory.h"
#include "standings/making.h"
#include "standings/numbering.h"

/* The games that were played under one set of rules. */
struct following {
    size_t count;
    struct table_game first;
};

static bool is_commoner(const struct work *work, const struct following *one, const struct following *other)
{
    if (one->count != other->count && !work->options->counts_as_version_1)
        return one->count > other->count;
    return games_in_order(&one->first, &other->first) < 0;
}

/* Among the games in scope that are trusted and not excluded. Of rules that are as common, the earliest game's win. */
static char *commonest_rules(const struct work *work)
{
    struct numbering sets = {0};
    struct following *followings = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < work->evidence->game_count; i++) {
        const struct candidate *candidate = &work->candidates[i];
        struct table_game game = game_of(candidate);
        if (!candidate->in_scope || is_excluded(candidate) || !trust_has(work->trust, game.summary->host))
            continue;
        size_t known = sets.count;
        size_t set = number_of(&sets, game.summary->rules);
        followings = grow(followings, &capacity, set + 1, sizeof *followings);
        if (set == known)
            followings[set] = (struct following){.first = game};
        else if (games_in_order(&game, &followings[set].first) < 0)
            followings[set].first = game;
        followings[set].count++;
    }
    const struct following *best = followings;
    for (size_t set = 1; best && set < sets.count; set++)
        if (is_commoner(work, &followings[set], best))
            best = &followings[set];
    char *rules = copy_text(best ? best->first.summary->rules : "");
    free(followings);
    numbering_free(&sets);
    return rules;
}

char *event_rules(const struct work *work)
{
    if (!work->options->has_rules)
        return commonest_rules(work);
    struct buffer described = {0};
    rules_describe(&described, &work->options->rules);
    buffer_add_text(&described, "");
    return buffer_take(&described);
}
