#include "store/facts.h"

#include "base/memory.h"
#include "record/pack.h"

/* The first byte. Stores keep these bytes for ever: a new layout takes a new number, and this one stays readable. */
enum { FACTS_VERSION = 1 };

/* One of `count` numbers from zero. */
static int code_choice(struct codec *codec, int value, int count)
{
    return (int)codec_number(codec, (uint64_t)value, (uint64_t)count - 1);
}

/* The same, or -1 for none. */
static int code_choice_or_none(struct codec *codec, int value, int count)
{
    return code_choice(codec, value + 1, count + 1) - 1;
}

static bool code_flag(struct codec *codec, bool flag)
{
    return codec_number(codec, flag, 1);
}

static void code_pair(struct codec *codec, int64_t pair[SEAT_COUNT])
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        pair[seat] = codec_signed(codec, pair[seat]);
}

/* Each item takes at least a byte, so a damaged count cannot ask for much more memory than the row has. */
static size_t code_count(struct codec *codec, size_t count)
{
    return codec_number(codec, count, codec->out ? count : (uint64_t)(codec->end - codec->at));
}

/* As a list, since the layout of struct tiles is the engine's own business. */
static void code_tile_set(struct codec *codec, struct tiles *tiles)
{
    tile_t list[TILE_COUNT] = {0};
    int count = code_choice(codec, tiles_list(tiles, list), TILE_COUNT + 1);
    *tiles = (struct tiles){0};
    for (int i = 0; i < count; i++)
        tiles_add(tiles, (tile_t)code_choice(codec, list[i], KIND_COUNT), 1);
}

/* Each pattern comes with the doubles that it had, which a later engine's standard value must not replace. */
static void code_win(struct codec *codec, struct hand_result *hand, struct house_rules *rules)
{
    hand->winner = code_choice(codec, hand->winner, SEAT_COUNT);
    hand->win.by = code_choice(codec, hand->win.by, WIN_BY_COUNT);
    uint64_t patterns = code_rules(codec, hand->score.patterns, rules);
    codec->failed |= patterns >> PATTERN_COUNT != 0;
    hand->score.patterns = (uint32_t)patterns;
    hand->score.doubles = (int)codec_signed(codec, hand->score.doubles);
    hand->score.points = codec_signed(codec, hand->score.points);
}

static void code_hand(struct codec *codec, struct hand_result *hand, struct house_rules *rules)
{
    hand->number = code_choice(codec, hand->number, ENTRIES_MAX);
    hand->dealer = code_choice(codec, hand->dealer, SEAT_COUNT);
    hand->wild = (tile_t)code_choice(codec, hand->wild, KIND_COUNT);
    hand->outcome = code_choice(codec, hand->outcome, OUTCOME_COUNT);
    code_pair(codec, hand->points);
    hand->settled = code_flag(codec, hand->settled);
    if (hand->settled)
        code_pair(codec, hand->claimed);
    if (hand->outcome == OUTCOME_WIN)
        code_win(codec, hand, rules);
}

static void code_hint(struct codec *codec, struct finding *finding)
{
    struct house_rules hinted = {0};
    uint64_t set = 0;
    if (finding->hint_rule != RULE_NONE) {
        set = UINT64_C(1) << finding->hint_rule;
        hinted.value[finding->hint_rule] = finding->hint_value;
    }
    set = code_rules(codec, set, &hinted);
    finding->hint_rule = set ? __builtin_ctzll(set) : RULE_NONE;
    finding->hint_value = set ? hinted.value[finding->hint_rule] : 0;
}

/* Only a false win on the deal speaks of having no tile. Elsewhere the tile is then unused, and is kept in range. */
static void code_expected_tile(struct codec *codec, struct finding *finding)
{
    bool may_have_none = finding->code == FINDING_FALSE_WIN && finding->cause != CAUSE_WILDCARD;
    if (may_have_none && code_flag(codec, finding->tile == TILE_NONE))
        finding->tile = TILE_NONE;
    else
        finding->tile = (tile_t)code_choice(codec, finding->tile == TILE_NONE ? 0 : finding->tile, KIND_COUNT);
}

static void code_finding(struct codec *codec, struct finding *finding, size_t hand_count)
{
    finding->code = code_choice(codec, finding->code, FINDING_CODE_COUNT);
    finding->cause = code_choice(codec, finding->cause, CAUSE_COUNT);
    finding->entry = code_choice(codec, finding->entry, ENTRIES_MAX);
    finding->hand = code_choice(codec, finding->hand, (int)hand_count + 1);
    finding->blame = code_choice_or_none(codec, finding->blame, PARTY_COUNT);
    finding->phase = code_choice(codec, finding->phase, PHASE_COUNT);
    finding->turn = code_choice(codec, finding->turn, SEAT_COUNT);
    code_move(codec, &finding->move);
    code_expected_tile(codec, finding);
    code_tile_set(codec, &finding->tiles);
    struct tiles waits = {.plane = {finding->waits}};
    code_tile_set(codec, &waits);
    finding->waits = tiles_kinds(&waits);
    code_pair(codec, finding->numbers);
    code_hint(codec, finding);

    bool names_no_seat = finding->code == FINDING_WRONG_DEALER && (uint64_t)finding->numbers[0] >= SEAT_COUNT;
    codec->failed |= names_no_seat || finding->code == FINDING_MALFORMED;
}

/* All but the hands and the findings. */
static void code_outline(struct codec *codec, struct header *header, struct verdict *verdict)
{
    codec->failed |= codec_number(codec, FACTS_VERSION, FACTS_VERSION) != FACTS_VERSION;
    verdict->engine = (uint32_t)codec_number(codec, verdict->engine, UINT32_MAX);
    verdict->status = code_choice(codec, verdict->status, STATUS_COUNT);
    verdict->trusted = code_flag(codec, verdict->trusted);
    verdict->wall_checked = code_flag(codec, verdict->wall_checked);
    codec_bytes(codec, verdict->digest, HASH_SIZE);
    code_pair(codec, verdict->points);
    verdict->has_claimed = code_flag(codec, verdict->has_claimed);
    code_pair(codec, verdict->claimed);
    code_pair(codec, verdict->timeouts);
    verdict->ending = code_choice(codec, verdict->ending, ENDING_COUNT);
    code_header(codec, header);
    verdict->hand_count = code_count(codec, verdict->hand_count);
    verdict->finding_count = code_count(codec, verdict->finding_count);
}

/* A codec takes fields that it may change, so it is given copies. */
void facts_pack(struct buffer *out, const struct header *header, const struct verdict *verdict)
{
    struct codec codec = {.out = out};
    struct header own_header = *header;
    struct verdict outline = *verdict;
    code_outline(&codec, &own_header, &outline);
    for (size_t i = 0; i < verdict->hand_count; i++) {
        struct hand_result hand = verdict->hands[i];
        code_hand(&codec, &hand, &own_header.rules);
    }
    for (size_t i = 0; i < verdict->finding_count; i++) {
        struct finding finding = verdict->findings[i];
        code_finding(&codec, &finding, verdict->hand_count);
    }
}

bool facts_unpack(const void *bytes, size_t length, struct header *header, struct verdict *verdict, struct error *error)
{
    struct codec codec = codec_reader(bytes, length);
    code_outline(&codec, header, verdict);
    verdict->hands = grow(verdict->hands, &verdict->hand_capacity, verdict->hand_count, sizeof *verdict->hands);
    for (size_t i = 0; i < verdict->hand_count; i++) {
        verdict->hands[i] = (struct hand_result){0};
        code_hand(&codec, &verdict->hands[i], &header->rules);
    }
    verdict->findings =
        grow(verdict->findings, &verdict->finding_capacity, verdict->finding_count, sizeof *verdict->findings);
    for (size_t i = 0; i < verdict->finding_count; i++) {
        verdict->findings[i] = (struct finding){.hint_rule = RULE_NONE};
        code_finding(&codec, &verdict->findings[i], verdict->hand_count);
    }
    return codec_done(&codec) || fail(error, "a stored verdict is damaged");
}
