#include "render/explain.h"

#include <string.h>

#include "render/columns.h"
#include "render/finding.h"
#include "render/overview.h"
#include "render/win.h"
#include "verify/step.h"
#include "words/vocabulary.h"

enum { MOVE_WIDTH = 36, HAND_WIDTH = 36, LABEL_WIDTH = 18 };

/* As wide as the entry's number and time, so that remarks stand under their move. */
#define MARGIN "                "

struct timeline {
    struct buffer *out;
    const struct wording *wording;
    const struct header *header;
    const struct verdict *verdict;
    struct step step;
};

/* Each takes the seat's name or the points, then the move's tile, then its tiles. The pages use the same words. */
static const char *const move_phrases[ACT_COUNT] = {
    [ACT_JOIN] = PHRASE("%s joins"),
    [ACT_START] = PHRASE("%s is the dealer, and the wildcard is %s"),
    [ACT_DEAL] = PHRASE("%s is dealt %s"),
    [ACT_DRAW] = PHRASE("%s draws %s"),
    [ACT_DISCARD] = PHRASE("%s discards %s"),
    [ACT_TIMEOUT] = PHRASE("%s times out, and the host discards %s"),
    [ACT_CHOW] = PHRASE("%s chows %s with %s"),
    [ACT_PONG] = PHRASE("%s pongs %s"),
    [ACT_KONG] = PHRASE("%s makes a kong of %s"),
    [ACT_WIN] = PHRASE("%s claims a win"),
    [ACT_ABORT] = PHRASE("The host aborts the hand"),
    [ACT_SETTLE] = PHRASE("The host pays: %s"),
    [ACT_END] = PHRASE("The host ends the game: %s"),
    [ACT_DISSOLVE] = PHRASE("%s votes to dissolve the game"),
    [ACT_RESIGN] = PHRASE("%s resigns"),
};

static void add_move(const struct timeline *timeline, struct buffer *out, const struct move *move)
{
    const struct wording *wording = timeline->wording;
    uint8_t members = act_table[move->act].members;
    struct buffer subject = {0};
    struct buffer tiles = {0};
    if (members & HAS_POINTS)
        say_points(&subject, wording, timeline->header, move->points);
    else if (members & HAS_SEAT)
        buffer_add_text(&subject, party_title(wording, timeline->header, move->seat).text);
    if (move->cover == COVER_SEALED)
        say(&tiles, wording, "(hidden)");
    else if (members & HAS_TILES)
        say_tiles(&tiles, wording, move->tiles, move->tile_count);
    bool names_tile = (members & HAS_TILE) && move->cover != COVER_SEALED;
    say(out, wording, move_phrases[move->act], buffer_text(&subject),
        names_tile ? tile_title(wording, move->tile) : buffer_text(&tiles), buffer_text(&tiles));
    buffer_free(&subject);
    buffer_free(&tiles);
}

/* Short enough for a column: 123m17z, or as Chinese players write it, 一二三万 东中. */
static void add_short_tiles(struct buffer *out, const struct wording *wording, const tile_t *tiles, int count)
{
    enum { CHARACTER = sizeof "万" - 1, TILE_RED = KIND_COUNT - 1 };
    if (!wording || wording->language == LANGUAGE_ENGLISH) {
        say_tiles(out, wording, tiles, count);
        return;
    }
    for (int i = 0; i < count; i++) {
        const char *title = tile_title(wording, tiles[i]);
        bool ends_suit = i + 1 == count || tile_suit(tiles[i + 1]) != tile_suit(tiles[i]);
        if (tiles[i] == TILE_RED)
            title += CHARACTER;
        buffer_add(out, title, ends_suit && tiles[i] < FIRST_HONOUR ? 2 * CHARACTER : CHARACTER);
        if (ends_suit && i + 1 < count)
            buffer_add_text(out, " ");
    }
}

/* The held tiles, then each meld in brackets. */
static void add_hand(struct buffer *out, const struct wording *wording, const struct seat *seat)
{
    tile_t tiles[HAND_MAX];
    add_short_tiles(out, wording, tiles, tiles_list(&seat->held, tiles));
    for (int i = 0; i < seat->meld_count; i++) {
        buffer_add_text(out, " [");
        add_short_tiles(out, wording, tiles, meld_tiles(&seat->melds[i], tiles));
        buffer_add_text(out, "]");
    }
}

/* `cells` are the move and the two hands; they are freed. */
static void add_row(struct buffer *out, struct buffer cells[1 + SEAT_COUNT])
{
    for (int i = 0; i <= SEAT_COUNT; i++) {
        pad_text(out, buffer_text(&cells[i]), i ? HAND_WIDTH : MOVE_WIDTH);
        buffer_add_text(out, "  ");
        buffer_free(&cells[i]);
    }
    end_row(out);
}

static void add_hand_heading(const struct timeline *timeline)
{
    const struct game *game = &timeline->step.replay.game;
    struct buffer cells[1 + SEAT_COUNT] = {0};
    say(&cells[0], timeline->wording, "Hand %d", game->hand.number);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        buffer_add_text(&cells[1 + seat], party_title(timeline->wording, timeline->header, seat).text);
    buffer_add_text(timeline->out, "\n=============== ");
    add_row(timeline->out, cells);
}

/* A seat's column shows its hand whenever the entry changed it. */
static void add_entry(const struct timeline *timeline)
{
    const struct step *step = &timeline->step;
    const struct move *move = &step->entry->move;
    long long seconds = step->entry->time / 1000;
    struct buffer cells[1 + SEAT_COUNT] = {0};
    bool is_carried_out = step_is_judged(step) && !step->replay.finding_count;
    if (move->act == ACT_DEAL && is_carried_out)
        say(&cells[0], timeline->wording, "%s is dealt %d tiles",
            party_title(timeline->wording, timeline->header, move->seat).text, move->tile_count);
    else
        add_move(timeline, &cells[0], move);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        const struct seat *now = &step->replay.game.seats[seat];
        if (memcmp(&step->before.seats[seat].held, &now->held, sizeof now->held) != 0)
            add_hand(&cells[1 + seat], timeline->wording, now);
    }
    if (step->entry->time)
        buffer_printf(timeline->out, "%6zu %4lld:%02lld  ", step->index, seconds / 60, seconds % 60);
    else
        buffer_printf(timeline->out, "%6zu %7s  ", step->index, "");
    add_row(timeline->out, cells);
}

static void add_label(const struct timeline *timeline, const char *label)
{
    buffer_add_text(timeline->out, MARGIN "  ");
    pad_text(timeline->out, label, LABEL_WIDTH);
    buffer_add_text(timeline->out, " ");
}

static void add_both_hands(const struct timeline *timeline, const struct game *game)
{
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        if (!tiles_kinds(&game->seats[seat].held))
            continue;
        add_label(timeline, party_title(timeline->wording, timeline->header, seat).text);
        add_hand(timeline->out, timeline->wording, &game->seats[seat]);
        buffer_add_text(timeline->out, "\n");
    }
}

/* A seat's discards become one line. */
static void add_legal_moves(const struct timeline *timeline)
{
    const struct wording *wording = timeline->wording;
    struct move moves[STEP_MOVES_MAX];
    tile_t discards[STEP_MOVES_MAX];
    int count = step_legal_moves(&timeline->step, moves);
    int discard_count = 0;
    const char *label = translate(wording, "Legal then");
    for (int i = 0; i < count; i++) {
        if (moves[i].act == ACT_DISCARD)
            discards[discard_count++] = moves[i].tile;
        if (moves[i].act == ACT_DISCARD && i + 1 < count && moves[i + 1].act == ACT_DISCARD)
            continue;
        add_label(timeline, label);
        label = "";
        if (moves[i].act == ACT_DISCARD) {
            say(timeline->out, wording,
                "%s discards one of:", party_title(wording, timeline->header, moves[i].seat).text);
            buffer_add_text(timeline->out, " ");
            say_tiles(timeline->out, wording, discards, discard_count);
        } else {
            add_move(timeline, timeline->out, &moves[i]);
        }
        buffer_add_text(timeline->out, "\n");
    }
}

static void add_waits(const struct timeline *timeline)
{
    tile_t waits[KIND_COUNT];
    int count = step_waits(&timeline->step, waits);
    if (count < 0)
        return;
    add_label(timeline, translate(timeline->wording, "Would have won"));
    say_tiles(timeline->out, timeline->wording, waits, count);
    buffer_printf(timeline->out, "%s\n", count ? "" : translate(timeline->wording, "No tile would have won."));
}

static void add_findings(const struct timeline *timeline)
{
    const struct step *step = &timeline->step;
    struct buffer *out = timeline->out;
    for (int i = 0; i < step->replay.finding_count; i++) {
        const struct finding *finding = &step->replay.findings[i];
        buffer_printf(out, MARGIN "! %s: ", finding_table[finding->code].name);
        say_finding(out, timeline->wording, &step->replay.record->header, timeline->verdict, finding);
        buffer_add_text(out, "\n");
        add_label(timeline, translate(timeline->wording, "The rule"));
        buffer_printf(out, "%s\n", translate(timeline->wording, finding_table[finding->code].rule));
    }
    if (step->before.phase != PHASE_BETWEEN_HANDS)
        add_both_hands(timeline, &step->before);
    add_label(timeline, translate(timeline->wording, "Claimed"));
    add_move(timeline, out, &step->entry->move);
    buffer_add_text(out, "\n");
    add_waits(timeline);
    add_legal_moves(timeline);
}

/* A win that the entry closes was open on the line before, so this note comes first. */
static void add_open_win(const struct timeline *timeline)
{
    const struct wording *wording = timeline->wording;
    struct passed_win open;
    bool is_passed = step_passed_win(&timeline->step, &open);
    if (!is_passed && !step_forestalled_win(&timeline->step, &open))
        return;
    buffer_add_text(timeline->out, MARGIN "* ");
    say(timeline->out, wording,
        is_passed ? PHRASE("%s could have won here (%s, worth %s), but the log has no claim.")
                  : PHRASE("%s could have won here (%s, worth %s), but the log puts another entry before the claim."),
        party_title(wording, timeline->header, open.seat).text, win_by_title(wording, open.win.by),
        with_sign(open.score.points).text);
    buffer_add_text(timeline->out, "\n");
    if (open.win.heavenly)
        return;
    add_label(timeline, translate(wording, "Winning tile"));
    buffer_printf(timeline->out, "%s\n", tile_title(wording, open.win.tile));
}

static void add_stray_draw(const struct timeline *timeline)
{
    tile_t next = timeline->step.next_in_wall;
    if (next == TILE_NONE || next == timeline->step.entry->move.tile)
        return;
    buffer_add_text(timeline->out, MARGIN "* ");
    say(timeline->out, timeline->wording, "The next tile in the wall is %s.", tile_title(timeline->wording, next));
    buffer_add_text(timeline->out, "\n");
}

static void add_hand_result(const struct timeline *timeline)
{
    const struct game *game = &timeline->step.replay.game;
    if (game->hand.outcome == OUTCOME_UNFINISHED)
        return;
    if (!timeline->step.replay.finding_count)
        add_both_hands(timeline, game);
    add_label(timeline, translate(timeline->wording, "Due"));
    say_points(timeline->out, timeline->wording, timeline->header, game->hand.points);
    buffer_add_text(timeline->out, "\n");
}

static void add_win(const struct timeline *timeline)
{
    const struct game *game = &timeline->step.replay.game;
    if (timeline->step.entry->move.act == ACT_RESIGN) {
        buffer_add_text(timeline->out, MARGIN "* ");
        say(timeline->out, timeline->wording, "%s could win at that moment, and so wins the hand.\n",
            party_title(timeline->wording, timeline->header, game->hand.winner).text);
    }
    say_win(timeline->out, timeline->wording, MARGIN "  ", &game->hand.win, &game->rules);
}

static void add_step(const struct timeline *timeline)
{
    const struct step *step = &timeline->step;
    const struct game *game = &step->replay.game;
    add_open_win(timeline);
    if (step->entry->move.act == ACT_START)
        add_hand_heading(timeline);
    else if (step->index == 0 || step->entry->move.act == ACT_END)
        buffer_add_text(timeline->out, "\n");
    add_entry(timeline);
    add_stray_draw(timeline);
    if (step->replay.finding_count)
        add_findings(timeline);
    if (step_is_win(step))
        add_win(timeline);
    if (step->before.phase != PHASE_UNJUDGED && game->phase == PHASE_UNJUDGED)
        buffer_printf(timeline->out, MARGIN "* %s\n",
                      translate(timeline->wording, "The rest of this hand is not judged."));
    if (step->entry->move.act == ACT_SETTLE)
        add_hand_result(timeline);
}

void say_timeline(struct buffer *out, const struct wording *wording, const struct record *record,
                  const struct verdict *verdict, int hand)
{
    struct timeline timeline = {.out = out, .wording = wording, .header = &record->header, .verdict = verdict};
    struct step *step = &timeline.step;
    if (verdict->status == STATUS_UNAUTHENTIC)
        return;
    for (step_begin(step, record); step_next(step);)
        if (!hand || (step->replay.game.hand.number == hand && step->entry->move.act != ACT_END))
            add_step(&timeline);
}
