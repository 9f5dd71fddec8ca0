/*
 * Someone who sees the wall picks, among sound discards, the one that leaves the best hand once the next draws are in.
 * Bayes' rule then turns each discard into odds on those tiles.
 *
 * Say that a seat could as well drop 3m or the lone 1z, and drops 1z. Nearly everyone would, so that says little. If it
 * drops 3m and keeps 1z, a second 1z is likelier to be coming than chance says, and 2m or 4m less so. The stake is
 * spread over the unseen kinds by those odds.
 *
 * The picture of the players below decides only how fast a cheat is caught. Whatever it says, the stake is spread
 * before the tile is known and paid at fair odds, so an honest seat's return is 1 on average.
 */
#include "audit/cheats/foresight.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* How a seer is taken to choose, once the first, second or third of the foreseen tiles is in. */
struct leaning {
    float pull;     /* how many times likelier a discard is for leaving the hand one tile nearer; 0 if it is not seen */
    float tidiness; /* how fast its chance falls with each of its ties */
};

/*
 * Each picture of a seer has its own bet. The earlier tiles count for less, since the later ones may yet turn the
 * choice. A player with a fixed habit gives most away, since any departure from it needs a reason.
 */
static const struct seer {
    enum bet bet;
    float whims;         /* the share of discards that have no reason */
    bool is_calculating; /* it also goes by each discard's appeal */
    struct leaning leanings[DRAWS_FORESEEN];
} seers[] = {
    {.bet = BET_SEES_THREE_BY_HABIT,
     .whims = 0.35F,
     .leanings = {{.pull = 4, .tidiness = 1.2F}, {.pull = 10, .tidiness = 1.2F}, {.pull = 25000, .tidiness = 1.5F}}},
    {.bet = BET_SEES_THREE,
     .whims = 0.1F,
     .is_calculating = true,
     .leanings = {{.pull = 4, .tidiness = 0.4F}, {.pull = 6, .tidiness = 0.35F}, {.pull = 200, .tidiness = 0.3F}}},
    {.bet = BET_SEES_ONE, .whims = 0.3F, .is_calculating = true, .leanings = {{.pull = 200, .tidiness = 0.5F}}},
};

/* How much a tile is tied to the rest of the hand: 4 for each copy, 2 for each neighbour, 1 for each next but one. */
static int ties_of(const struct holding *holding, tile_t tile)
{
    tile_t face = chow_face(tile, holding->wild);
    int ties = 4 * (holding_count(holding, face) - 1);
    int rank = face % SUIT_SIZE;
    for (int step = -2; step <= 2 && face < FIRST_HONOUR; step++)
        if (step && rank + step >= 0 && rank + step < SUIT_SIZE)
            ties += (3 - abs(step)) * holding_count(holding, (tile_t)(face + step));
    return ties;
}

/* Lists the discard that was made, then the other sound ones that are least tied. */
static void list_rivals(struct omen *omen, const struct turn *turn)
{
    struct rival *rivals = omen->rivals;
    rivals[0] = (struct rival){.tile = turn->discard, .ties = ties_of(&turn->holding, turn->discard)};
    omen->rival_count = 1;
    for (kinds_t rest = turn->sound & ~kind_bit(turn->discard); rest; rest &= rest - 1) {
        struct rival rival = {.tile = first_kind(rest), .ties = ties_of(&turn->holding, first_kind(rest))};
        if (omen->rival_count < RIVALS_MAX) {
            rivals[omen->rival_count++] = rival;
            continue;
        }
        struct rival *most_tied = &rivals[1];
        for (int i = 2; i < RIVALS_MAX; i++)
            most_tied = rivals[i].ties > most_tied->ties ? &rivals[i] : most_tied;
        if (rival.ties < most_tied->ties)
            *most_tied = rival;
    }
}

/* A calculating player keeps the most useful tiles open, and would rather let an honour go. */
static float appeal_of(const struct rival *rival, const struct unseen *unseen, tile_t wild)
{
    float outs = (float)(1 + unseen_among(unseen, rival->prospect.useful));
    return chow_face(rival->tile, wild) >= FIRST_HONOUR ? 1.5F * outs : outs;
}

void foresight_note_discard(struct foresight *foresight, const struct game *game, const struct unseen *unseen,
                            const struct turn *turn)
{
    if (!turn_is_sound(turn) || turn->sound == kind_bit(turn->discard))
        return;
    struct omen *omen = &foresight->omens[foresight->made++ % OMENS_MAX];
    omen->holding = turn->holding;
    omen->place = game->draws + 1;
    omen->draws_left = DRAWS_FORESEEN;
    omen->blind_chance = 1.0F / (float)__builtin_popcountll(turn->sound);
    list_rivals(omen, turn);
    for (int i = 0; i < omen->rival_count; i++) {
        struct rival *rival = &omen->rivals[i];
        rival->prospect = i ? prospect_without(turn->holding, rival->tile) : turn->left;
        rival->appeal = appeal_of(rival, unseen, game->hand.wild);
    }
}

/* Multiplies each kind's odds by how likely the discard was if that kind comes next, against one that favours none. */
static void weigh_omen(const struct omen *omen, const struct seer *seer, float odds[KIND_COUNT])
{
    struct leaning leaning = seer->leanings[DRAWS_FORESEEN - omen->draws_left];
    float pull = leaning.pull;
    if (pull == 0)
        return;
    int nearest = HAND_MAX;
    kinds_t for_some = 0, for_all = ~(kinds_t)0;
    for (const struct rival *rival = omen->rivals; rival < omen->rivals + omen->rival_count; rival++) {
        nearest = rival->prospect.missing < nearest ? rival->prospect.missing : nearest;
        for_some |= rival->prospect.useful;
        for_all &= rival->prospect.useful;
    }
    float made = 0, total = 0, favoured[KIND_COUNT] = {0};
    for (const struct rival *rival = omen->rivals; rival < omen->rivals + omen->rival_count; rival++) {
        float weight = expf(-leaning.tidiness * (float)rival->ties) * (seer->is_calculating ? rival->appeal : 1);
        weight /= rival->prospect.missing > nearest ? pull : 1;
        made = rival == omen->rivals ? weight : made;
        total += weight;
        for (kinds_t kinds = rival->prospect.useful & ~for_all; kinds; kinds &= kinds - 1)
            favoured[first_kind(kinds)] += weight;
    }
    float whim = seer->whims * omen->blind_chance;
    float plain = whim + (1 - seer->whims) * made / total;
    for (kinds_t kinds = for_some & ~for_all; kinds; kinds &= kinds - 1) {
        tile_t kind = first_kind(kinds);
        float own = omen->rivals[0].prospect.useful & kind_bit(kind) ? made * pull : made;
        odds[kind] *= (whim + (1 - seer->whims) * own / (total + (pull - 1) * favoured[kind])) / plain;
    }
}

static void take_in_tile(struct omen *omen, tile_t tile)
{
    omen->place += SEAT_COUNT;
    omen->draws_left--;
    holding_change(&omen->holding, tile, 1);
}

/* A hand that would have won already gains nothing from more tiles. */
static void update_rivals(struct omen *omen)
{
    for (struct rival *rival = omen->rivals; rival < omen->rivals + omen->rival_count; rival++) {
        rival->prospect = prospect_without(omen->holding, rival->tile);
        if (rival->prospect.missing <= 0)
            rival->prospect = (struct prospect){.missing = 0};
    }
}

static double fair_return(const float odds[KIND_COUNT], const struct unseen *unseen, tile_t tile)
{
    /* Two sums, so that each addition need not wait for the last. */
    double even = 0, odd = 0;
    for (int kind = 0; kind < KIND_COUNT; kind += 2) {
        even += (double)odds[kind] * unseen->copies[kind];
        odd += (double)odds[kind + 1] * unseen->copies[kind + 1];
    }
    return (double)odds[tile] * unseen->total / (even + odd);
}

void foresight_bet_on_draw(struct foresight *foresight, const struct game *game, const struct unseen *unseen,
                           tile_t tile, struct returns *returns)
{
    /* A replacement comes from the far end of the wall. */
    if (game->phase == PHASE_KONG)
        return;
    struct omen *due[OMENS_MAX];
    int count = 0;
    for (struct omen *omen = foresight->omens; omen < foresight->omens + OMENS_MAX; omen++)
        if (omen->draws_left && omen->place == game->draws)
            due[count++] = omen;
    for (int i = 0; i < count; i++)
        if (due[i]->draws_left < DRAWS_FORESEEN)
            update_rivals(due[i]);
    for (size_t seer = 0; seer < COUNT_OF(seers) && count; seer++) {
        float odds[KIND_COUNT];
        for (int kind = 0; kind < KIND_COUNT; kind++)
            odds[kind] = 1;
        for (int i = 0; i < count; i++)
            weigh_omen(due[i], &seers[seer], odds);
        returns->of[seers[seer].bet] *= fair_return(odds, unseen, tile);
    }
    for (int i = 0; i < count; i++)
        take_in_tile(due[i], tile);
}
