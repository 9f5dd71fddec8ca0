#include "record/play.h"

static bool is_play(const struct move *move)
{
    return move->act == ACT_WIN || (act_table[move->act].members & (HAS_TILE | HAS_TILES));
}

/* These bytes decide stored conflict keys and certified tables, so they never change. */
static void add_move(struct hasher *hasher, const struct move *move, int first_dealer)
{
    unsigned members = act_table[move->act].members;
    uint8_t head[] = {move->act == ACT_TIMEOUT ? ACT_DISCARD : move->act, move->seat != first_dealer,
                      members & HAS_TILE ? move->tile : 0};
    hasher_add(hasher, head, sizeof head);
    if (!(members & HAS_TILES))
        return;
    uint8_t copies[KIND_COUNT] = {0};
    for (int i = 0; i < move->tile_count; i++)
        copies[move->tiles[i]]++;
    hasher_add(hasher, copies, sizeof copies);
}

bool play_hash(const struct record *record, uint8_t hash[HASH_SIZE])
{
    static const char label[] = RECORD_FORMAT " play";
    struct hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, label, sizeof label - 1);
    int first_dealer = SEAT_NONE;
    bool has_deal = false;
    for (size_t i = 0; i < record->entry_count; i++) {
        const struct move *move = &record->entries[i].move;
        if (move->act == ACT_START && first_dealer == SEAT_NONE)
            first_dealer = move->seat;
        has_deal |= move->act == ACT_DEAL;
        if (is_play(move))
            add_move(&hasher, move, first_dealer);
    }
    hasher_finish(&hasher, hash);
    return has_deal;
}
