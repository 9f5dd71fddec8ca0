#include "live/host.h"

#include <openssl/crypto.h>
#include <string.h>

#include "record/chain.h"

/* Each offer to dissolve makes the opponent sign its move again, and takes up one of the log's entries. */
enum { OFFERS_PER_HAND = 3 };

void host_open(struct host *host, const struct header *header, const uint8_t secret[SECRET_SIZE],
               const struct signer *signer)
{
    host->record.header = *header;
    host->record.entry_count = 0;
    host->frame = (struct frame){0};
    host->last_hand.number = 0;
    memset(host->offers, 0, sizeof host->offers);
    host->signer = signer;
    memcpy(host->secret, secret, SECRET_SIZE);
    chain_begin(header, host->head);
    game_init(&host->game, &header->rules, header->hands, SEAT_NONE);
}

void host_free(struct host *host)
{
    record_free(&host->record);
    OPENSSL_cleanse(host, sizeof *host);
}

/* The seat is asked whether or not it could claim the tile: not asking would tell the opponent that it cannot. */
bool host_may_pass(const struct host *host)
{
    const struct game *game = &host->game;
    return game->phase == PHASE_DISCARD || (game->phase == PHASE_KONG && game->offered != TILE_NONE);
}

int host_awaited(const struct host *host)
{
    const struct game *game = &host->game;
    if (host->frame.joins < SEAT_COUNT)
        return host->frame.joins;
    if (host_may_pass(host))
        return !game->turn;
    return game->phase == PHASE_TURN || game->phase == PHASE_CLAIM ? game->turn : SEAT_NONE;
}

bool host_is_paused(const struct host *host)
{
    const struct game *game = &host->game;
    bool has_next_hand = !game->ending && game->hand.number < game->hands_agreed;
    return host->pauses && game->phase == PHASE_BETWEEN_HANDS && game->hand.number > 0 && has_next_hand;
}

static bool has_offers_left(const struct host *host, int seat)
{
    return host->offers[seat] < OFFERS_PER_HAND || host->game.dissolver == !seat;
}

bool host_allows_ending(const struct host *host, int seat, enum act act)
{
    bool is_under_way = host->frame.joins == SEAT_COUNT && !host->frame.ended;
    return is_under_way && (act == ACT_RESIGN || (host->game.dissolver != seat && has_offers_left(host, seat)));
}

bool host_is_concealed_kong(const struct host *host, const struct move *move)
{
    return move->act == ACT_KONG && tiles_count(&host->game.seats[move->seat].held, move->tile) == COPIES;
}

static void seed_game(struct host *host)
{
    const struct record *record = &host->record;
    host->seed = seed_from_secrets(host->secret, record->entries[0].secret, record->entries[1].secret);
    game_init(&host->game, &record->header.rules, record->header.hands, seed_first_dealer(&host->seed));
}

static void build_next_wall(struct host *host)
{
    struct wall wall;
    seed_wall(&host->seed, host->frame.hands + 1, &wall);
    game_set_wall(&host->game, &wall);
}

void host_append(struct host *host, const struct entry *entry, const struct signer *author)
{
    const struct move *move = &entry->move;
    struct error unused;
    unused.wording = NULL;
    frame_step(&host->frame, move, FORM_FULL, &unused);
    record_append(&host->record, entry);
    chain_extend(host->head, entry);
    if (author)
        entry_sign(&host->record.entries[host->record.entry_count - 1], host->head, author);

    struct finding findings[MOVE_FINDINGS_MAX];
    game_apply(&host->game, move, findings);
    if (move->act == ACT_SETTLE) {
        host->last_hand = host->game.hand;
        host->last_settle = host->record.entry_count - 1;
    }
    if (move->act == ACT_START)
        memset(host->offers, 0, sizeof host->offers);
    if (move->act == ACT_DISSOLVE)
        host->offers[move->seat]++;
    bool both_joined = move->act == ACT_JOIN && host->frame.joins == SEAT_COUNT;
    if (both_joined)
        seed_game(host);
    if ((both_joined || move->act == ACT_SETTLE) && host->frame.hands < host->record.header.hands)
        build_next_wall(host);
}

/* A salt is as unpredictable as the secret that it comes from, and after `end` there is nothing left to hide. */
static void make_salt(const struct host *host, uint8_t salt[SALT_SIZE])
{
    static const char purpose[] = RECORD_FORMAT " salt";
    size_t index = host->record.entry_count;
    const uint8_t place[] = {(uint8_t)(index >> 8), (uint8_t)index};
    uint8_t hash[HASH_SIZE];
    struct hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, purpose, strlen(purpose));
    hasher_add(&hasher, host->secret, SECRET_SIZE);
    hasher_add(&hasher, place, sizeof place);
    hasher_finish(&hasher, hash);
    memcpy(salt, hash, SALT_SIZE);
}

void host_make(struct host *host, const struct move *move, int64_t time)
{
    struct entry entry = {.move = *move, .time = time};
    if (act_table[move->act].may_hide) {
        entry.move.cover = COVER_SALTED;
        make_salt(host, entry.salt);
    }
    if (move->act == ACT_END)
        memcpy(entry.secret, host->secret, SECRET_SIZE);
    host_append(host, &entry, host->signer);
}

static bool make_next_move(struct host *host, int64_t time)
{
    struct move move;
    if (!game_host_move(&host->game, &move))
        return false;
    host_make(host, &move, time);
    return true;
}

void host_advance(struct host *host, int64_t time)
{
    while (host_awaited(host) == SEAT_NONE && !host_is_paused(host))
        if (!make_next_move(host, time))
            return;
}

void host_skip(struct host *host, int64_t time)
{
    make_next_move(host, time);
    host_advance(host, time);
}

struct move host_end_move(const struct host *host)
{
    return (struct move){.act = ACT_END, .points = {host->game.settled[0], host->game.settled[1]}};
}

void host_abort(struct host *host, int64_t time)
{
    if (host->frame.in_hand && host->game.phase != PHASE_OVER)
        host_make(host, &(struct move){.act = ACT_ABORT}, time);
    if (host->frame.in_hand)
        make_next_move(host, time);
    struct move end = host_end_move(host);
    if (!host->frame.ended)
        host_make(host, &end, time);
}

static bool fits_frame(const struct host *host, const struct move *move, struct error *error)
{
    struct frame frame = host->frame;
    return frame_step(&frame, move, FORM_FULL, error);
}

static bool keeps_commit(const struct host *host, const struct entry *entry, struct error *error)
{
    const struct participant *author = &host->record.header.parties[move_author(&entry->move)];
    if ((act_table[entry->move.act].members & HAS_SECRET) && !secret_matches(entry->secret, author->commit))
        return fail(error, "the secret does not match the commit in the header");
    return true;
}

static bool is_open(const struct entry *entry, struct error *error)
{
    return entry->move.cover != COVER_SEALED || fail(error, "the host needs the tiles and the salt, not their seal");
}

static bool is_signed_on_head(const struct host *host, const struct entry *entry, struct error *error)
{
    uint8_t link[HASH_SIZE];
    memcpy(link, host->head, HASH_SIZE);
    chain_extend(link, entry);
    if (!entry->is_signed || !entry_signature_is_valid(entry, link, &host->record.header))
        return fail(error, "the move does not bear the seat's signature on the current log");
    return true;
}

/* The code under which the entry is refused before the rules are asked, or NULL. */
static const char *screen(const struct host *host, int seat, size_t at, const struct entry *entry, struct error *error)
{
    if (move_author(&entry->move) != (enum party)seat) {
        error_set(error, "a seat may make only its own moves");
        return "wrong_author";
    }
    if (at != host->record.entry_count) {
        error_set(error, "the game has moved on");
        return "stale";
    }
    if (!is_open(entry, error))
        return "sealed";
    if (!is_signed_on_head(host, entry, error))
        return finding_table[FINDING_BAD_SIGNATURE].name;
    if (!fits_frame(host, &entry->move, error))
        return finding_table[FINDING_OUT_OF_TURN].name;
    if (act_is_ending(entry->move.act) && !host_allows_ending(host, seat, entry->move.act)) {
        error_set(error, "a seat may offer to dissolve %d times in a hand, and not while its offer stands",
                  OFFERS_PER_HAND);
        return "too_many_offers";
    }
    return keeps_commit(host, entry, error) ? NULL : finding_table[FINDING_BAD_COMMIT].name;
}

bool host_accept(struct host *host, int seat, size_t at, const struct entry *entry, struct refusal *refusal,
                 struct error *error)
{
    *refusal = (struct refusal){.code = screen(host, seat, at, entry, error)};
    if (refusal->code)
        return false;
    struct finding findings[MOVE_FINDINGS_MAX];
    if (game_check(&host->game, &entry->move, findings) > 0) {
        *refusal =
            (struct refusal){.code = finding_table[findings[0].code].name, .has_finding = true, .finding = findings[0]};
        return false;
    }
    host_append(host, entry, NULL);
    return true;
}

bool host_restore(struct host *host, const struct entry *entry, struct error *error)
{
    if (!is_open(entry, error) || !fits_frame(host, &entry->move, error) || !keeps_commit(host, entry, error))
        return false;
    struct finding findings[MOVE_FINDINGS_MAX];
    bool is_extra_hand = entry->move.act == ACT_START && host->frame.hands == host->record.header.hands;
    if (is_extra_hand || (game_check(&host->game, &entry->move, findings) > 0 && finding_table[findings[0].code].voids))
        return fail(error, "the entry breaks the rules");
    host_append(host, entry, NULL);
    return true;
}
