/* All that a seat is ever sent is written here and in reveal.c, so these two keep the opponent's tiles hidden. */
#include "live/reveal.h"
#include "live/session.h"
#include "record/chain.h"
#include "record/writer.h"
#include "render/ending.h"
#include "render/verdict.h"

static void put_entries(struct json_writer *json, const struct record *record, size_t from, int seat)
{
    json_open_array(json, "entries");
    for (size_t i = from; i < record->entry_count; i++) {
        struct entry entry = record->entries[i];
        if (entry.move.seat != seat)
            entry_seal(&entry);
        json_put_entry(json, NULL, &entry, FORM_FULL);
    }
    json_close_array(json);
}

static void open_choice(struct json_writer *json, const char *act, int seat)
{
    json_open_object(json, NULL);
    json_put_text(json, "act", act);
    json_put_integer(json, "seat", seat);
}

static void put_legal_move(struct json_writer *json, const struct host *host, const struct move *move)
{
    if (!host_is_concealed_kong(host, move)) {
        json_put_move(json, NULL, move);
        return;
    }
    open_choice(json, act_table[ACT_KONG].name, move->seat);
    json_put_text(json, "tile", tile_names[move->tile]);
    json_put_bool(json, "concealed", true);
    json_close_object(json);
}

static void put_legal(struct json_writer *json, const struct session *session, int seat)
{
    const struct host *host = &session->host;
    json_open_array(json, "legal");
    if (!session->is_abandoned && host_awaited(host) == seat) {
        struct move moves[LEGAL_MOVES_MAX];
        int count = game_legal_moves(&host->game, seat, moves);
        for (int i = 0; i < count; i++)
            put_legal_move(json, host, &moves[i]);
        if (host->frame.joins < SEAT_COUNT || host_may_pass(host)) {
            open_choice(json, host_may_pass(host) ? "pass" : act_table[ACT_JOIN].name, seat);
            json_close_object(json);
        }
    }
    json_close_array(json);
}

static void put_meld(struct json_writer *json, const struct meld *meld, bool is_own)
{
    json_open_object(json, NULL);
    json_put_text(json, "kind", meld_kind_names[meld->kind]);
    tile_t tiles[COPIES];
    if (is_own || meld->kind != MELD_CONCEALED_KONG)
        json_put_tiles(json, "tiles", tiles, meld_tiles(meld, tiles));
    json_close_object(json);
}

static void put_seat(struct json_writer *json, const struct seat *seat, bool is_own)
{
    tile_t held[HAND_MAX];
    int count = tiles_list(&seat->held, held);
    json_open_object(json, NULL);
    json_put_integer(json, "held_count", count);
    if (is_own)
        json_put_tiles(json, "held", held, count);
    json_open_array(json, "melds");
    for (int i = 0; i < seat->meld_count; i++)
        put_meld(json, &seat->melds[i], is_own);
    json_close_array(json);
    json_put_tiles(json, "discards", seat->discards, seat->discard_count);
    json_close_object(json);
}

static void put_hand_in_play(struct json_writer *json, const struct host *host, int seat)
{
    const struct game *game = &host->game;
    json_put_integer(json, "hand", game->hand.number);
    json_put_integer(json, "dealer", game->hand.dealer);
    json_put_text(json, "wild", tile_names[game->hand.wild]);
    json_put_integer(json, "tiles_left", game_playable_tiles(game));
    if (game->phase == PHASE_TURN && game->turn == seat && game->drawn != TILE_NONE)
        json_put_text(json, "drawn", tile_names[game->drawn]);
    if (host_may_pass(host))
        json_put_text(json, "offered", tile_names[game->offered]);
    json_open_array(json, "seats");
    for (int each = 0; each < SEAT_COUNT; each++)
        put_seat(json, &game->seats[each], each == seat);
    json_close_array(json);
}

static const char *state_name(const struct session *session)
{
    if (session_is_over(session))
        return session->is_abandoned ? "abandoned" : "ended";
    if (host_is_paused(&session->host))
        return "paused";
    return session->host.frame.in_hand ? "playing" : "joining";
}

/* These are kept out of `legal`, where a client may take any entry to mean that it is its turn. */
static void put_endings(struct json_writer *json, const struct host *host, int seat)
{
    json_open_array(json, "endings");
    if (host_allows_ending(host, seat, ACT_DISSOLVE))
        json_put_text(json, NULL, act_table[ACT_DISSOLVE].name);
    if (host_allows_ending(host, seat, ACT_RESIGN))
        json_put_text(json, NULL, act_table[ACT_RESIGN].name);
    json_close_array(json);
    if (host->game.dissolver != SEAT_NONE)
        json_put_integer(json, "dissolve_offered_by", host->game.dissolver);
    json_put_ending(json, host->game.ending);
}

static void put_view(struct json_writer *json, const struct session *session, int seat, int64_t now)
{
    const struct host *host = &session->host;
    json_open_object(json, "view");
    json_put_text(json, "state", state_name(session));
    json_put_pair(json, "points", host->game.points);
    if (!session_is_over(session)) {
        if (!host_is_paused(host))
            json_put_integer(json, "waiting_for", host_awaited(host));
        json_put_integer(json, "ms_left", session->deadline > now ? session->deadline - now : 0);
    }
    if (host->frame.in_hand)
        put_hand_in_play(json, host, seat);
    put_endings(json, host, seat);
    if (host->last_hand.number)
        json_put_hand_result(json, "last_hand", &host->last_hand, &host->game.rules);
    json_close_object(json);
}

static void put_refusal(struct json_writer *json, const struct outbox *outbox)
{
    json_open_object(json, "refused");
    json_put_text(json, "code", outbox->refusal_code);
    json_put_text(json, "reason", buffer_text(&outbox->refusal_reason));
    json_close_object(json);
}

static void put_finished_record(struct json_writer *json, const struct session *session)
{
    struct record record = {0};
    session_record(session, &record);
    json_put_record(json, "record", &record);
    record_free(&record);
}

/* A winning hand goes with its `settle`, and with every message of the pause that follows. */
static bool is_reveal_due(const struct host *host, size_t from)
{
    bool was_won = host->last_hand.number && host->last_hand.outcome == OUTCOME_WIN;
    return was_won && (from <= host->last_settle || host_is_paused(host));
}

void session_put_message(struct session *session, int seat, int64_t now, struct json_writer *json, const char *name)
{
    const struct record *record = &session->host.record;
    struct outbox *outbox = &session->outboxes[seat];
    json_open_object(json, name);
    json_put_integer(json, "from", (int64_t)outbox->from);
    if (outbox->from == 0)
        json_put_header(json, "header", &record->header);
    put_entries(json, record, outbox->from, seat);
    put_legal(json, session, seat);
    put_view(json, session, seat, now);
    if (is_reveal_due(&session->host, outbox->from))
        json_put_reveal(json, "reveal", &session->host);
    if (outbox->refusal_code)
        put_refusal(json, outbox);
    if (session->host.frame.ended)
        put_finished_record(json, session);
    json_close_object(json);
    outbox->is_due = false;
    outbox->from = record->entry_count;
    outbox->refusal_code = NULL;
}
