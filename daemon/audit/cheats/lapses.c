#include "audit/cheats/lapses.h"

#include <math.h>

#include "audit/cheats/bets.h"
#include "base/memory.h"
#include "rules/phrase.h"

/* How often a seat deals in also depends on how its opponent likes to wait, so more is tolerated there. */
const struct lapse_info lapse_table[LAPSE_COUNT] = {
    [LAPSE_PASSED_SELF_DRAW] = {"passed_self_draw", PHRASE("passed a self-drawn win"), 1.5, 5},
    [LAPSE_PASSED_DISCARD] = {"passed_discard", PHRASE("passed a win on a discard"), 1.5, 4},
    [LAPSE_DISCARDED_WILDCARD] = {"discarded_wildcard", PHRASE("discarded a wildcard"), 1.5, 3},
    [LAPSE_BROKE_NEAR_HAND] = {"broke_near_hand", PHRASE("broke up a hand that was near a win"), 1.5, 2},
    [LAPSE_BROKE_FAR_HAND] = {"broke_far_hand", PHRASE("broke up a hand that was far from a win"), 1.5, 1},
    [LAPSE_DEALT_IN_UNSOUNDLY] = {"dealt_in_unsoundly", PHRASE("broke up a hand to deal in"), 2, 4},
    [LAPSE_DEALT_IN] = {"dealt_in", PHRASE("dealt in when a safe tile was as good"), 2, 1},
};

static void note(struct hand_lapses *lapses, enum lapse lapse, bool happened)
{
    if (lapses->happened[lapse])
        return;
    lapses->chances[lapse]++;
    lapses->happened[lapse] = happened;
}

/* Only a hand's first chance to win counts: whoever waits for a bigger win has decided about the later ones too. */
void lapses_note_move(struct hand_lapses *lapses, const struct game *game, const struct move *move)
{
    struct win win;
    if (lapses->chances[LAPSE_PASSED_SELF_DRAW] || lapses->chances[LAPSE_PASSED_DISCARD])
        return;
    if (!game_win_claim(game, move->seat, &win))
        return;
    if (hand_wins(&win, &game->rules))
        note(lapses, win.by == BY_SELF_DRAW ? LAPSE_PASSED_SELF_DRAW : LAPSE_PASSED_DISCARD, move->act != ACT_WIN);
}

/* The held kinds that the opponent could win on. */
static kinds_t dangerous_kinds(const struct game *game, int seat, struct prospect opponent)
{
    kinds_t dangerous = 0;
    if (opponent.missing != 1)
        return 0;
    for (kinds_t kinds = opponent.useful & ~kind_bit(game->hand.wild); kinds; kinds &= kinds - 1)
        if (tiles_count(&game->seats[seat].held, first_kind(kinds)))
            dangerous |= kind_bit(first_kind(kinds));
    return dangerous;
}

/*
 * No style of play can see the opponent's hand. A seat that breaks up its own, with 8 kinds to do it by of which the
 * opponent waits for 1, deals in 1 time in 8. The bet pays a little less than those odds, since waits are not blind.
 */
static void bet_on_aim(struct hand_lapses *lapses, const struct game *game, const struct turn *turn, kinds_t dangerous)
{
    const double tolerance = 1.5, share = 0.5;
    int aimed = __builtin_popcountll(dangerous & ~turn->sound);
    if (lapses->has_bet_on_aim || !aimed || turn_is_sound(turn))
        return;
    const struct tiles *held = &game->seats[turn->seat].held;
    int unsound =
        __builtin_popcountll(tiles_kinds(held)) - __builtin_popcountll(turn->sound) - (turn->holding.wildcards > 0);
    double chance = fmin(1, tolerance * aimed / unsound);
    lapses->has_bet_on_aim = true;
    lapses->aim = log_growth(share, dangerous & kind_bit(turn->discard) ? 1 / chance : 0);
}

/* No discard is counted as two lapses. Whoever means to deal in does so at once, so only the first chance counts. */
void lapses_note_discard(struct hand_lapses *lapses, const struct game *game, const struct turn *turn,
                         struct prospect opponent)
{
    enum { NEAR = 2 };
    /* A winning hand has no sound discard. */
    if (!turn->sound)
        return;
    if (turn->holding.wildcards)
        note(lapses, LAPSE_DISCARDED_WILDCARD, turn->discard == game->hand.wild);
    if (turn->discard == game->hand.wild)
        return;
    kinds_t dangerous = dangerous_kinds(game, turn->seat, opponent);
    bet_on_aim(lapses, game, turn, dangerous);
    bool deals_in = dangerous & kind_bit(turn->discard);
    bool is_first_chance = !lapses->chances[LAPSE_DEALT_IN] && !lapses->chances[LAPSE_DEALT_IN_UNSOUNDLY];
    if (is_first_chance && dangerous && (turn->sound & ~dangerous))
        note(lapses, turn->sound & dangerous ? LAPSE_DEALT_IN : LAPSE_DEALT_IN_UNSOUNDLY, deals_in);
    if (!dangerous) {
        int missing = turn->left.missing - !turn_is_sound(turn);
        note(lapses, missing <= NEAR ? LAPSE_BROKE_NEAR_HAND : LAPSE_BROKE_FAR_HAND, !turn_is_sound(turn));
    }
}

int lapses_gravity(const struct hand_lapses *lapses)
{
    int gravity = 0;
    for (int lapse = 0; lapse < LAPSE_COUNT; lapse++)
        gravity += lapses->happened[lapse] * lapse_table[lapse].gravity;
    return gravity;
}

void lapses_count_hand(struct lapse_counts *game, const struct hand_lapses *hand)
{
    game->aim += hand->aim;
    for (int lapse = 0; lapse < LAPSE_COUNT; lapse++) {
        game->of[lapse].chances += hand->chances[lapse];
        game->of[lapse].lapses += hand->happened[lapse];
    }
}

void lapses_close_game(struct lapse_counts *game)
{
    for (struct lapse_count *count = game->of; count < game->of + LAPSE_COUNT; count++) {
        count->chances_squared = count->chances * count->chances;
        count->lapses_squared = count->lapses * count->lapses;
        count->products = count->chances * count->lapses;
    }
}

void lapses_add(struct lapse_counts *sum, const struct lapse_counts *more, int sign)
{
    sum->aim += sign * more->aim;
    for (int lapse = 0; lapse < LAPSE_COUNT; lapse++) {
        sum->of[lapse].chances += sign * more->of[lapse].chances;
        sum->of[lapse].lapses += sign * more->of[lapse].lapses;
        sum->of[lapse].chances_squared += sign * more->of[lapse].chances_squared;
        sum->of[lapse].lapses_squared += sign * more->of[lapse].lapses_squared;
        sum->of[lapse].products += sign * more->of[lapse].products;
    }
}

/*
 * Given how many lapses there were in all, the logarithm of the chance that just so many fell to the partner, if their
 * odds are `ratio` times higher there (Fisher's noncentral hypergeometric distribution). The player's own rate drops
 * out, which is why weak players are safe.
 */
static double log_chance(const struct lapse_count *partner, const struct lapse_count *rest, double ratio)
{
    int64_t all = partner->lapses + rest->lapses;
    int64_t least = all > rest->chances ? all - rest->chances : 0;
    int64_t most = all < partner->chances ? all : partner->chances;
    double term = 0, observed = 0, total = -INFINITY;
    for (int64_t own = least; own <= most; own++) {
        observed = own == partner->lapses ? term : observed;
        total = log_sum(total, term);
        double ways_gained = (double)(partner->chances - own) * (double)(all - own);
        double ways_lost = (double)(own + 1) * (double)(rest->chances - all + own + 1);
        term += own < most ? log(ratio * ways_gained / ways_lost) : 0;
    }
    return observed - total;
}

/* How many times more the lapses vary from game to game than independent ones would; at least 1. */
static double moodiness(const struct lapse_count *count)
{
    if (count->lapses == 0 || count->lapses == count->chances)
        return 1;
    double rate = (double)count->lapses / (double)count->chances;
    double scatter = (double)count->lapses_squared - 2 * rate * (double)count->products +
                     rate * rate * (double)count->chances_squared;
    return fmax(1, scatter / ((double)count->lapses * (1 - rate)));
}

/* Half of the stake is kept back, since a cheat may use only some of the lapses. */
static double lapse_evidence(const struct lapse_count *partner, const struct lapse_count *rest, double tolerance)
{
    static const double excesses[] = {2, 5, 25, 500};
    double honest = log_chance(partner, rest, tolerance);
    double evidence = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(excesses); i++)
        evidence = log_sum(evidence, (log_chance(partner, rest, tolerance * excesses[i]) - honest) / moodiness(rest));
    return log_sum(0, evidence - log((int)COUNT_OF(excesses))) - log(2);
}

/* Of the lapses from `first` up to `end`. */
static double evidence_among(const struct lapse_counts *with_partner, const struct lapse_counts *with_rest, int first,
                             int end)
{
    double evidence = 0;
    for (int lapse = first; lapse < end; lapse++)
        evidence += lapse_evidence(&with_partner->of[lapse], &with_rest->of[lapse], lapse_table[lapse].tolerance);
    return evidence;
}

double lapses_evidence(const struct lapse_counts *with_partner, const struct lapse_counts *with_rest)
{
    return evidence_among(with_partner, with_rest, 0, LAPSE_COUNT);
}

bool lapses_go_beyond_style(const struct lapse_counts *with_partner, const struct lapse_counts *with_rest,
                            bool mostly_lost)
{
    const double telling = log(100);
    if ((double)with_partner->aim / LOG_UNIT >= telling)
        return true;
    return mostly_lost && evidence_among(with_partner, with_rest, 0, FIRST_DISCARD_LAPSE) >= telling &&
           evidence_among(with_partner, with_rest, FIRST_DISCARD_LAPSE, LAPSE_COUNT) >= telling;
}
