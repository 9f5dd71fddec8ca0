#include "audit/cheats/play.h"

#include "audit/cheats/foresight.h"

struct seat_watch {
    struct returns returns;
    struct prospect prospect; /* after its last discard */
    bool has_prospect;        /* false before that, and after a kong */
    bool is_away;             /* it timed out, and has made no move of its own since */
    struct foresight foresight;
    struct hand_lapses lapses;
};

/* One hand, from the moment that both seats have their tiles. */
struct watch {
    struct play *play;
    int only_luck_of;
    bool is_open;
    struct unseen unseen;
    struct seat_watch seats[SEAT_COUNT];
};

static void offer_hand(struct telling_hand *telling, double weight, int number)
{
    if ((float)weight > telling->weight)
        *telling = (struct telling_hand){.weight = (float)weight, .number = number};
}

static void open_hand(struct watch *watch, const struct game *game)
{
    struct play *play = watch->play;
    watch->is_open = true;
    watch->unseen = unseen_in(game);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        watch->seats[seat] = (struct seat_watch){.returns = returns_even()};
        luck_of_deal(game, seat, &play->seats[seat].luck, &watch->seats[seat].returns);
    }
    struct returns returns = returns_even();
    luck_of_both_deals(game, &returns);
    stakes_settle(&play->host_stakes, &returns);
    offer_hand(&play->host_telling, returns_best(&returns, TEST_HOST_DEALS), game->hand.number);
    play->indicators[game->hand.wild]++;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        play->dealt[kind] += COPIES - watch->unseen.copies[kind] - (kind == game->hand.wild);
}

static void close_hand(struct watch *watch, int number)
{
    watch->is_open = false;
    for (int seat = 0; seat < SEAT_COUNT && watch->only_luck_of == SEAT_NONE; seat++) {
        const struct seat_watch *own = &watch->seats[seat];
        struct seat_play *play = &watch->play->seats[seat];
        stakes_settle(&play->stakes, &own->returns);
        for (int test = 0; test < SEAT_TEST_COUNT; test++)
            offer_hand(&play->telling[test], returns_best(&own->returns, test), number);
        lapses_count_hand(&play->lapses, &own->lapses);
        offer_hand(&play->gravest, lapses_gravity(&own->lapses), number);
    }
}

static bool follows(const struct watch *watch, int seat)
{
    return watch->only_luck_of == SEAT_NONE || watch->only_luck_of == seat;
}

static void watch_draw(struct watch *watch, const struct game *game, const struct move *move)
{
    struct seat_watch *own = &watch->seats[move->seat];
    if (follows(watch, move->seat)) {
        if (!own->has_prospect) {
            struct holding holding = holding_of_seat(game, move->seat, AIM_STANDARD);
            own->prospect = prospect_of(&holding);
        }
        luck_of_draw(&watch->unseen, own->prospect, game->hand.wild, move->tile, &watch->play->seats[move->seat].luck,
                     &own->returns);
    }
    for (struct seat_watch *each = watch->seats; each < watch->seats + SEAT_COUNT; each++)
        foresight_bet_on_draw(&each->foresight, game, &watch->unseen, move->tile, &each->returns);
    watch->unseen.copies[move->tile]--;
    watch->unseen.total--;
}

static void watch_discard(struct watch *watch, const struct game *game, const struct move *move)
{
    struct seat_watch *own = &watch->seats[move->seat];
    struct turn turn = turn_study(game, move);
    own->prospect = turn.left;
    own->has_prospect = true;
    /* A timeout is no choice of the seat's. */
    if (move->act == ACT_TIMEOUT || watch->only_luck_of != SEAT_NONE)
        return;
    foresight_note_discard(&own->foresight, game, &watch->unseen, &turn);
    lapses_note_discard(&own->lapses, game, &turn, watch->seats[!move->seat].prospect);
}

/* A draw shows that the seat let the last discard go by, which is its choice only if it was there. */
static void watch_choice(struct watch *watch, const struct game *game, const struct move *move)
{
    bool is_own_move = !act_table[move->act].by_host && !act_is_ending(move->act);
    if (!is_own_move && move->act != ACT_DRAW && move->act != ACT_TIMEOUT)
        return;
    struct seat_watch *own = &watch->seats[move->seat];
    if (move->act != ACT_DRAW)
        own->is_away = move->act == ACT_TIMEOUT;
    if (!own->is_away)
        lapses_note_move(&own->lapses, game, move);
}

/* The game is as it stood before the move, which is legal. */
static void watch_move(struct watch *watch, const struct game *game, const struct move *move)
{
    if (watch->only_luck_of == SEAT_NONE)
        watch_choice(watch, game, move);
    if (move->act == ACT_DRAW)
        watch_draw(watch, game, move);
    if ((move->act == ACT_DISCARD || move->act == ACT_TIMEOUT) && follows(watch, move->seat))
        watch_discard(watch, game, move);
    if (move->act == ACT_KONG)
        watch->seats[move->seat].has_prospect = false;
}

static bool ends_watch(const struct game *game, const struct move *move)
{
    struct finding findings[MOVE_FINDINGS_MAX];
    if (move->act == ACT_SETTLE || move->cover == COVER_SEALED)
        return true;
    int count = game_check(game, move, findings);
    return count && finding_table[findings[0].code].voids;
}

/* The seed is left aside: the tiles are taken as the log gives them, so that a transcript is measured the same way. */
void play_measure(const struct record *record, int only_luck_of, struct play *play)
{
    struct game game;
    struct watch watch = {.play = play, .only_luck_of = only_luck_of};
    *play = (struct play){0};
    game_init(&game, &record->header.rules, record->header.hands, SEAT_NONE);
    for (const struct entry *entry = record->entries; entry < record->entries + record->entry_count; entry++) {
        const struct move *move = &entry->move;
        struct finding findings[MOVE_FINDINGS_MAX];
        if (watch.is_open && ends_watch(&game, move))
            close_hand(&watch, game.hand.number);
        if (watch.is_open)
            watch_move(&watch, &game, move);
        game_apply(&game, move, findings);
        if (move->act == ACT_DEAL && game.phase == PHASE_TURN)
            open_hand(&watch, &game);
    }
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        lapses_close_game(&play->seats[seat].lapses);
}
