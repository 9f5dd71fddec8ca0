#include "render/finding.h"

#include "render/proof.h"
#include "verify/step.h"
#include "words/vocabulary.h"

/* All that a message can speak of. */
struct fault {
    struct buffer *out;
    const struct wording *wording;
    const struct header *header;
    const struct move *move;
    const struct hand_result *hand;
    const struct finding *finding;
    const char *who;        /* the move's seat */
    struct buffer words[2]; /* room for lists of tiles or patterns */
};

__attribute__((format(printf, 2, 3))) static void tell(const struct fault *fault, const char *english, ...)
{
    va_list arguments;
    va_start(arguments, english);
    buffer_vprintf(fault->out, translate(fault->wording, english), arguments);
    va_end(arguments);
}

static struct printable name_of(const struct fault *fault, int party)
{
    return party_title(fault->wording, fault->header, party);
}

static const char *tile_word(const struct fault *fault, tile_t tile)
{
    return tile_title(fault->wording, tile);
}

static const char *expected_tiles(struct fault *fault)
{
    say_tile_set(&fault->words[0], fault->wording, &fault->finding->tiles);
    return buffer_text(&fault->words[0]);
}

static struct tiles tiles_of_move(const struct move *move)
{
    struct tiles tiles = {0};
    for (int i = 0; i < move->tile_count; i++)
        tiles_add(&tiles, move->tiles[i], 1);
    return tiles;
}

static const char *moved_tiles(struct fault *fault)
{
    struct tiles tiles = tiles_of_move(fault->move);
    say_tile_set(&fault->words[1], fault->wording, &tiles);
    return buffer_text(&fault->words[1]);
}

static long long number(const struct fault *fault, int index)
{
    return fault->finding->numbers[index];
}

static struct printable signer_name(const struct fault *fault)
{
    return name_of(fault, entry_signer(&(struct entry){.move = *fault->move}, fault->header));
}

static void tell_missing_signature(struct fault *fault)
{
    tell(fault, "Entry %d is the last by %s and should bear their signature, but has none", fault->finding->entry,
         signer_name(fault).text);
}

static void tell_bad_signature(struct fault *fault)
{
    tell(fault, "The signature on entry %d is not that of %s on this record: it was changed after signing, or forged",
         fault->finding->entry, signer_name(fault).text);
}

static void tell_what_was_due(struct fault *fault)
{
    struct printable turn = name_of(fault, fault->finding->turn);
    struct printable other = name_of(fault, 1 - fault->finding->turn);
    switch (fault->finding->phase) {
    case PHASE_DEALING:
        tell(fault, "the host had to deal to %s first", turn.text);
        break;
    case PHASE_TURN:
        tell(fault, "it was for %s to discard, make a kong or win", turn.text);
        break;
    case PHASE_DISCARD:
        tell(fault, "it was for %s to claim the discard or draw", other.text);
        break;
    case PHASE_CLAIM:
        tell(fault, "%s had to discard after the claim", turn.text);
        break;
    case PHASE_KONG:
        tell(fault, "%s had to draw the kong's replacement", turn.text);
        break;
    case PHASE_OVER:
        tell(fault, "the hand was over and had only to be settled; its result stands");
        break;
    default:
        tell(fault, "no hand was in play");
    }
}

static void tell_out_of_turn(struct fault *fault)
{
    const struct act_info *act = &act_table[fault->move->act];
    const char *what = act_title(fault->wording, fault->move->act);
    if (fault->finding->cause == CAUSE_WALL_EMPTY) {
        tell(fault, "%s was given a tile, but none was left to draw and the hand had to end as a draw", fault->who);
    } else if (fault->finding->cause == CAUSE_TILES_LEFT) {
        tell(fault, "The host settled a hand that nobody had won; tiles left to draw: %lld", number(fault, 0));
    } else if (fault->finding->cause == CAUSE_NOT_ROBBABLE) {
        tell(fault, "%s tried to rob an open or concealed kong, but only an added kong can be robbed", fault->who);
    } else if (fault->finding->cause == CAUSE_GAME_OVER) {
        tell(fault, "The game had already been dissolved or resigned, but the log goes on with %s", what);
    } else {
        if (!(act->members & HAS_SEAT))
            tell(fault, "The host entered %s, but ", what);
        else if (act->by_host)
            tell(fault, "The host entered %s for %s, but ", what, fault->who);
        else
            tell(fault, "%s made %s out of turn: ", fault->who, what);
        tell_what_was_due(fault);
    }
}

static void tell_wrong_dealer(struct fault *fault)
{
    tell(fault, "%s was made dealer, but it was the deal of %s", fault->who,
         name_of(fault, (int)number(fault, 0)).text);
}

static void tell_wrong_wild(struct fault *fault)
{
    tell(fault, "The host named %s as the wildcard, but the wall turns up %s", tile_word(fault, fault->move->tile),
         tile_word(fault, fault->finding->tile));
}

/* Names the tiles of `some` that `others` lacks: 1123m less 1234m is 1m. */
static const char *tiles_beyond(struct fault *fault, int slot, const struct tiles *some, const struct tiles *others)
{
    struct tiles beyond = {0};
    for (int tile = 0; tile < KIND_COUNT; tile++)
        if (tiles_count(some, tile) > tiles_count(others, tile))
            tiles_add(&beyond, tile, tiles_count(some, tile) - tiles_count(others, tile));
    say_tile_set(&fault->words[slot], fault->wording, &beyond);
    return buffer_text(&fault->words[slot]);
}

static void tell_wrong_deal(struct fault *fault)
{
    struct tiles dealt = tiles_of_move(fault->move);
    const char *surplus = tiles_beyond(fault, 0, &dealt, &fault->finding->tiles);
    const char *missing = tiles_beyond(fault, 1, &fault->finding->tiles, &dealt);
    tell(fault, "%s was dealt %s where the wall gives %s", fault->who, surplus, missing);
}

static void tell_wrong_tile(struct fault *fault)
{
    const struct finding *finding = fault->finding;
    if (finding->cause == CAUSE_DEAL_SIZE)
        tell(fault, "%s was dealt %d tiles, but was due %lld", fault->who, fault->move->tile_count, number(fault, 0));
    else if (finding->cause == CAUSE_FIFTH_COPY)
        tell(fault, "%s was given a fifth %s, but there are only four, the indicator included", fault->who,
             tile_word(fault, finding->tile));
    else if (fault->move->act == ACT_DEAL)
        tell_wrong_deal(fault);
    else
        tell(fault, "%s was given %s, but the next tile in the wall is %s", fault->who,
             tile_word(fault, fault->move->tile), tile_word(fault, finding->tile));
}

static void tell_tile_not_held(struct fault *fault)
{
    const char *tile = tile_word(fault, fault->move->tile);
    if (fault->move->act == ACT_TIMEOUT)
        tell(fault, "The host discarded %s for %s, who held only %s", tile, fault->who, expected_tiles(fault));
    else
        tell(fault, "%s discarded %s, but held only %s", fault->who, tile, expected_tiles(fault));
}

static void tell_illegal_timeout(struct fault *fault)
{
    tell(fault, "The host discarded %s for %s, but a timeout must discard the tile just drawn, %s",
         tile_word(fault, fault->move->tile), fault->who, tile_word(fault, fault->finding->tile));
}

static void tell_illegal_meld(struct fault *fault)
{
    const struct finding *finding = fault->finding;
    tell(fault, "%s claimed %s of %s, but ", fault->who, act_title(fault->wording, fault->move->act),
         tile_word(fault, fault->move->tile));
    if (finding->cause == CAUSE_NOT_THE_DISCARD)
        tell(fault, "the discard was %s", tile_word(fault, finding->tile));
    else if (finding->cause == CAUSE_WILDCARD)
        tell(fault, "%s is the wildcard, which is never part of a meld", tile_word(fault, finding->tile));
    else if (finding->cause == CAUSE_NO_RUN)
        tell(fault, "it makes no run with %s", moved_tiles(fault));
    else if (finding->cause == CAUSE_SALTED)
        tell(fault, "hid its tile, which only a concealed kong may do");
    else if (finding->cause == CAUSE_WALL_EMPTY)
        tell(fault, "no tile was left to replace it");
    else if (fault->move->act == ACT_CHOW)
        tell(fault, "needed %s and held only %s", moved_tiles(fault), expected_tiles(fault));
    else
        tell(fault, "needed %lld in the hand and held %lld", number(fault, 0), number(fault, 1));
}

static void tell_false_win(struct fault *fault)
{
    const struct finding *finding = fault->finding;
    if (finding->cause == CAUSE_WILDCARD) {
        tell(fault, "%s claimed a win on the discarded wildcard %s, but a wildcard cannot be claimed", fault->who,
             tile_word(fault, finding->tile));
        return;
    }
    if (finding->cause == CAUSE_TOO_FEW_DOUBLES) {
        tell(fault, "%s claimed a win with %s, but its doubles are %lld and the house rules ask for at least %lld",
             fault->who, expected_tiles(fault), number(fault, 0), number(fault, 1));
        return;
    }
    if (finding->tile == TILE_NONE) {
        tell(fault, "%s claimed a win on the deal, but %s is no winning hand", fault->who, expected_tiles(fault));
        return;
    }
    tell(fault, "%s claimed a win on %s, but %s is no winning hand", fault->who, tile_word(fault, finding->tile),
         expected_tiles(fault));
    say_tile_set(&fault->words[1], fault->wording, &(struct tiles){.plane = {finding->waits}});
    if (finding->waits)
        tell(fault, "; it needed one of %s", buffer_text(&fault->words[1]));
    else
        tell(fault, "; no tile would have won");
}

static void tell_aborted(struct fault *fault)
{
    tell(fault, "The host ended the hand before anyone had won or the tiles had run out");
}

static void tell_timed_out_win(struct fault *fault)
{
    tell(fault, "%s was timed out, but could have won %lld on a self-draw", fault->who, number(fault, 0));
}

static const char *patterns_won(struct fault *fault)
{
    struct buffer *words = &fault->words[0];
    for (uint32_t patterns = fault->hand->score.patterns; patterns; patterns &= patterns - 1) {
        buffer_add_text(words, words->length ? " + " : "");
        say_pattern(words, fault->wording, __builtin_ctz(patterns));
    }
    return words->length ? words->data : translate(fault->wording, "a plain win (平胡)");
}

static void tell_wrong_points(struct fault *fault)
{
    const struct hand_result *hand = fault->hand;
    const int64_t *paid = fault->move->points;
    int first = hand->outcome == OUTCOME_WIN ? hand->winner : 0;
    if (hand->outcome == OUTCOME_WIN && paid[0] == -paid[1])
        tell(fault, "%s was paid %lld, but ", name_of(fault, first).text, (long long)paid[first]);
    else
        tell(fault, "%s was paid %lld and %s %lld, but ", name_of(fault, first).text, (long long)paid[first],
             name_of(fault, 1 - first).text, (long long)paid[1 - first]);
    if (hand->outcome != OUTCOME_WIN) {
        tell(fault, "a hand that nobody wins pays nothing");
        return;
    }
    tell(fault, "%s %s is %lld", patterns_won(fault), win_by_title(fault->wording, hand->win.by),
         (long long)hand->score.points);
    const int *value = fault->header->rules.value;
    if (value[RULE_DEALER_DOUBLES] && hand->winner == hand->dealer)
        tell(fault, " for the dealer");
    if (value[RULE_MAX_POINTS] == hand->score.points)
        tell(fault, ", the most that a hand may pay");
    if (paid[0] != -paid[1])
        tell(fault, ", which the loser pays");
}

static void tell_bad_commit(struct fault *fault)
{
    tell(fault, "%s revealed a secret other than the one committed to, so the wall cannot be checked",
         name_of(fault, move_author(fault->move)).text);
}

static void tell_wrong_total(struct fault *fault)
{
    tell(fault, "The host gave the totals as %s %lld and %s %lld, but what it paid adds up to %lld and %lld",
         name_of(fault, 0).text, (long long)fault->move->points[0], name_of(fault, 1).text,
         (long long)fault->move->points[1], number(fault, 0), number(fault, 1));
}

static void tell_wrong_length(struct fault *fault)
{
    tell(fault, "The number of hands agreed was %lld, but the number played was %lld", number(fault, 0),
         number(fault, 1));
}

static void (*const tellers[FINDING_CODE_COUNT])(struct fault *) = {
    [FINDING_MISSING_SIGNATURE] = tell_missing_signature,
    [FINDING_BAD_SIGNATURE] = tell_bad_signature,
    [FINDING_OUT_OF_TURN] = tell_out_of_turn,
    [FINDING_WRONG_DEALER] = tell_wrong_dealer,
    [FINDING_WRONG_WILD] = tell_wrong_wild,
    [FINDING_WRONG_TILE] = tell_wrong_tile,
    [FINDING_TILE_NOT_HELD] = tell_tile_not_held,
    [FINDING_ILLEGAL_TIMEOUT] = tell_illegal_timeout,
    [FINDING_ILLEGAL_CHOW] = tell_illegal_meld,
    [FINDING_ILLEGAL_PONG] = tell_illegal_meld,
    [FINDING_ILLEGAL_KONG] = tell_illegal_meld,
    [FINDING_FALSE_WIN] = tell_false_win,
    [FINDING_ABORTED] = tell_aborted,
    [FINDING_TIMED_OUT_WIN] = tell_timed_out_win,
    [FINDING_WRONG_POINTS] = tell_wrong_points,
    [FINDING_BAD_COMMIT] = tell_bad_commit,
    [FINDING_WRONG_TOTAL] = tell_wrong_total,
    [FINDING_WRONG_LENGTH] = tell_wrong_length,
};

static void tell_hint(struct fault *fault)
{
    buffer_clear(&fault->words[0]);
    say_house_rule(&fault->words[0], fault->wording, fault->finding->hint_rule, fault->finding->hint_value);
    tell(fault, ". It would be right under the house rule “%s”, which the record does not declare",
         buffer_text(&fault->words[0]));
}

/* A void hand's settlement is not judged, so no finding of its own speaks of it. */
static void tell_void_payment(struct fault *fault)
{
    const int64_t *paid = fault->hand->claimed;
    if (is_fined(fault->finding, fault->hand))
        tell(fault, ". The host took %lld from %s for this hand, but the rules have no fine: a void hand counts as 0",
             (long long)-paid[fault->finding->blame], name_of(fault, fault->finding->blame).text);
    else
        tell(fault, ". The hand is void and counts as 0, but the host paid %s %lld and %s %lld", name_of(fault, 0).text,
             (long long)paid[0], name_of(fault, 1).text, (long long)paid[1]);
}

void say_fault(struct buffer *out, const struct wording *wording, const struct header *header, const struct move *move,
               const struct hand_result *hand, const struct finding *finding)
{
    struct printable who = party_title(wording, header, move->seat);
    struct fault fault = {.out = out,
                          .wording = wording,
                          .header = header,
                          .move = move,
                          .hand = hand,
                          .finding = finding,
                          .who = who.text};
    if (finding->hand)
        say(out, wording, "Hand %d: ", finding->hand);
    tellers[finding->code](&fault);
    if (finding->hint_rule != RULE_NONE)
        tell_hint(&fault);
    if (voids_a_paid_hand(finding, hand))
        tell_void_payment(&fault);
    buffer_free(&fault.words[0]);
    buffer_free(&fault.words[1]);
}

void say_finding(struct buffer *out, const struct wording *wording, const struct header *header,
                 const struct verdict *verdict, const struct finding *finding)
{
    static const struct hand_result no_hand;
    if (verdict->status != STATUS_UNAUTHENTIC)
        say_proof_condition(out, wording, verdict_proof(header, verdict));
    say_fault(out, wording, header, &finding->move, finding->hand ? &verdict->hands[finding->hand - 1] : &no_hand,
              finding);
}

void say_malformed(struct buffer *out, const struct wording *wording, const struct read_item *item)
{
    say(out, wording, "Record %llu (line %llu): %s", (unsigned long long)item->number, (unsigned long long)item->line,
        item->problem);
}
