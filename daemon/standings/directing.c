#include "standings/directing.h"

bool directive_is_due(const struct table *table, const struct directive *directive)
{
    return !table->options->round || directive->round <= table->options->round;
}

static void stop_counting(struct table_game *game, enum treatment treatment, enum bar bar)
{
    game->bars = (game->treatment == treatment ? game->bars : 0) | UINT32_C(1) << bar;
    game->treatment = treatment;
    game->points = NULL;
}

/* The disqualified keep no gain, and their opponents no loss: 12 and -12 become 0 and 0, while -8 and 8 stay. */
static void award(struct table_game *game, unsigned disqualified)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        int64_t points = game->points[seat];
        game->awarded[seat] = (disqualified >> seat & 1 ? points > 0 : points < 0) ? 0 : points;
    }
    game->points = game->awarded;
    game->forfeiters = disqualified;
}

static void apply_disqualifications(const struct table *table, struct table_game *game)
{
    unsigned losers = 0;
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        const struct directive *order = disqualification_of(&table->directives, game->players[seat].account);
        if (!order || !directive_is_due(table, order))
            continue;
        if (order->opponents == OPPONENTS_VOID)
            stop_counting(game, TREATMENT_SET_ASIDE, BAR_DISQUALIFIED);
        losers |= (unsigned)(order->opponents == OPPONENTS_WIN) << seat;
    }
    if (losers && game->points && !is_bye(game))
        award(game, losers);
}

static bool is_open(const struct table_game *game)
{
    return game->points || game->treatment == TREATMENT_HELD;
}

void direct_games(struct table *table)
{
    int last = table->options->round;
    for (struct table_game *game = table->games; game < table->games + table->game_count; game++) {
        bool names_round = game->result && game->result->round;
        game->round = names_round ? game->result->round : round_at(&table->directives, game->label->started_at);
        game->forfeiters = stated_forfeiters(game);
        if (is_open(game) && last && game->round > last)
            stop_counting(game, TREATMENT_SET_ASIDE, BAR_LATER_ROUND);
        if (is_open(game))
            apply_disqualifications(table, game);
        if (is_open(game) && last && !game->round)
            stop_counting(game, TREATMENT_HELD, BAR_NO_ROUND);
    }
}
