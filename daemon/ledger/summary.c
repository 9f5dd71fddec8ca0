#include "ledger/summary.h"

#include <string.h>

#include "base/codec.h"
#include "record/play.h"

/*
 * A blob is its version in a byte, five hashes and keys, the numbers below as codec_signed writes them, and eight
 * strings with their NULs. Version 2 then has the ending, and for an erased game its erased seats and whether it was
 * off the roster. A game with neither is still packed as version 1, so that it gives the very bytes that are stored for
 * it.
 */
enum { SUMMARY_VERSION = 1, SUMMARY_VERSION_WITH_ENDING = 2 };

enum {
    AT_TIME,
    AT_STARTED = AT_TIME + 2,
    AT_ENGINE = AT_STARTED + 2,
    AT_STATUS,
    AT_FINDINGS,
    AT_HANDS,
    AT_SEATS,
};

enum { SEAT_POINTS, SEAT_HANDS_WON, SEAT_SELF_DRAWS, SEAT_DEALT_IN, SEAT_TIMEOUTS, SEAT_BEST_DOUBLES, SEAT_NUMBERS };
enum { NUMBER_COUNT = AT_SEATS + SEAT_COUNT * SEAT_NUMBERS, BINARY_COUNT = 5 };
enum { ALL_SEATS = (1 << SEAT_COUNT) - 1 };

void rules_describe(struct buffer *out, const struct house_rules *rules)
{
    const char *space = "";
    for (int number = 0; number < RULE_COUNT; number++) {
        int rule = stored_rules[number];
        if (rules->value[rule] == rule_table[rule].standard)
            continue;
        buffer_printf(out, "%s%s=%d", space, rule_table[rule].name, rules->value[rule]);
        space = " ";
    }
}

static void count_hand(const struct hand_result *hand, int64_t numbers[NUMBER_COUNT])
{
    numbers[AT_HANDS] += hand->outcome == OUTCOME_WIN || hand->outcome == OUTCOME_DRAW;
    if (hand->outcome != OUTCOME_WIN)
        return;
    int64_t *winner = numbers + AT_SEATS + hand->winner * SEAT_NUMBERS;
    int64_t *loser = numbers + AT_SEATS + (1 - hand->winner) * SEAT_NUMBERS;
    winner[SEAT_HANDS_WON]++;
    winner[SEAT_SELF_DRAWS] += hand->win.by == BY_SELF_DRAW;
    loser[SEAT_DEALT_IN] += hand->win.by != BY_SELF_DRAW;
    if (hand->score.doubles > winner[SEAT_BEST_DOUBLES])
        winner[SEAT_BEST_DOUBLES] = hand->score.doubles;
}

static void count_verdict(const struct verdict *verdict, enum record_form form, int64_t numbers[NUMBER_COUNT])
{
    numbers[AT_ENGINE] = ENGINE_REVISION;
    numbers[AT_STATUS] = verdict->status == STATUS_CONSISTENT ? status_when_trusted(form) : verdict->status;
    for (size_t i = 0; i < verdict->finding_count; i++)
        numbers[AT_FINDINGS] |= INT64_C(1) << verdict->findings[i].code;
    for (size_t i = 0; i < verdict->hand_count; i++)
        count_hand(&verdict->hands[i], numbers);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        numbers[AT_SEATS + seat * SEAT_NUMBERS + SEAT_POINTS] = verdict->points[seat];
        numbers[AT_SEATS + seat * SEAT_NUMBERS + SEAT_TIMEOUTS] = verdict->timeouts[seat];
    }
}

void find_fingerprint(const struct record *record, const struct verdict *verdict, uint8_t fingerprint[HASH_SIZE])
{
    if (record->header.form != FORM_HOST_SIGNED)
        memcpy(fingerprint, record->header.parties[PARTY_HOST].commit, HASH_SIZE);
    else if (!play_hash(record, fingerprint))
        memcpy(fingerprint, verdict->digest, HASH_SIZE);
}

void summary_pack(struct buffer *out, const struct record *record, const struct verdict *verdict, struct instant time)
{
    const struct header *header = &record->header;
    const struct participant *parties = header->parties;
    uint8_t fingerprint[HASH_SIZE];
    find_fingerprint(record, verdict, fingerprint);
    const uint8_t *binaries[BINARY_COUNT] = {verdict->digest, parties[PARTY_HOST].key, fingerprint, parties[0].key,
                                             parties[1].key};
    int64_t numbers[NUMBER_COUNT] = {time.seconds, time.nanoseconds, header->started_at.seconds,
                                     header->started_at.nanoseconds};
    const char *texts[] = {header->event,   header->id,         header->started, parties[0].account,
                           parties[0].name, parties[1].account, parties[1].name, NULL};
    count_verdict(verdict, header->form, numbers);
    buffer_add(out, &(uint8_t){verdict->ending ? SUMMARY_VERSION_WITH_ENDING : SUMMARY_VERSION}, 1);
    for (int i = 0; i < BINARY_COUNT; i++)
        buffer_add(out, binaries[i], HASH_SIZE);
    for (int i = 0; i < NUMBER_COUNT; i++)
        codec_signed(&(struct codec){.out = out}, numbers[i]);
    for (const char **text = texts; *text; text++)
        buffer_add(out, *text, strlen(*text) + 1);
    rules_describe(out, &header->rules);
    buffer_add(out, "", 1);
    if (verdict->ending)
        codec_number(&(struct codec){.out = out}, verdict->ending, ENDING_COUNT - 1);
}

/* From the day before 1970, which an offset can reach, to past 9999. Arithmetic on such a time cannot overflow. */
static bool is_instant(const int64_t seconds_and_nanoseconds[2])
{
    int64_t seconds = seconds_and_nanoseconds[0];
    return seconds >= -SECONDS_PER_DAY && seconds < END_OF_TIME_SECONDS &&
           (uint64_t)seconds_and_nanoseconds[1] < NANOSECONDS;
}

static bool unpack_numbers(struct codec *cursor, struct summary *summary)
{
    int64_t numbers[NUMBER_COUNT];
    for (int i = 0; i < NUMBER_COUNT; i++)
        numbers[i] = codec_signed(cursor, 0);
    summary->time = (struct instant){.seconds = numbers[AT_TIME], .nanoseconds = (int32_t)numbers[AT_TIME + 1]};
    summary->label.started_at =
        (struct instant){.seconds = numbers[AT_STARTED], .nanoseconds = (int32_t)numbers[AT_STARTED + 1]};
    summary->engine = (uint32_t)numbers[AT_ENGINE];
    summary->status = (enum status)numbers[AT_STATUS];
    summary->findings = (uint32_t)numbers[AT_FINDINGS];
    summary->hands = (uint32_t)numbers[AT_HANDS];
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        const int64_t *own = numbers + AT_SEATS + seat * SEAT_NUMBERS;
        summary->points[seat] = own[SEAT_POINTS];
        summary->counts[seat] = (struct seat_counts){.hands_won = own[SEAT_HANDS_WON],
                                                     .self_draws = own[SEAT_SELF_DRAWS],
                                                     .dealt_in = own[SEAT_DEALT_IN],
                                                     .timeouts = own[SEAT_TIMEOUTS],
                                                     .best_doubles = own[SEAT_BEST_DOUBLES]};
    }
    return (uint64_t)numbers[AT_STATUS] < STATUS_COUNT && (uint64_t)numbers[AT_TIME] < UINT64_C(1) << 37 &&
           is_instant(numbers + AT_TIME) && is_instant(numbers + AT_STARTED);
}

static bool unpack_texts(struct codec *cursor, struct summary *summary)
{
    struct player *players = summary->players;
    const char **texts[] = {&summary->label.event, &summary->label.id, &summary->label.started,
                            &players[0].account,   &players[0].name,   &players[1].account,
                            &players[1].name,      &summary->rules,    NULL};
    for (const char ***text = texts; *text; text++) {
        const uint8_t *end = memchr(cursor->at, '\0', (size_t)(cursor->end - cursor->at));
        if (!end)
            return false;
        **text = (const char *)cursor->at;
        cursor->at = end + 1;
    }
    return true;
}

static bool unpack_ending(struct codec *cursor, uint8_t version, struct summary *summary)
{
    summary->ending = version == SUMMARY_VERSION ? ENDING_NONE : (enum ending)codec_number(cursor, 0, ENDING_COUNT - 1);
    bool has_more = version != SUMMARY_VERSION && cursor->at < cursor->end;
    summary->erased_seats = has_more ? (unsigned)codec_number(cursor, 0, ALL_SEATS) : 0;
    summary->was_off_roster = summary->erased_seats ? codec_number(cursor, 0, 1) : 0;
    return codec_done(cursor);
}

/* Zeros stand for the players' absent keys. No real key is zeros, which are a weak key. */
static void tell_signers(struct summary *summary)
{
    static const uint8_t absent[KEY_SIZE];
    summary->signed_by = memcmp(summary->keys[0], absent, KEY_SIZE) == 0 ? SIGNED_BY_HOST : SIGNED_BY_ALL;
}

bool summary_unpack(const void *blob, size_t length, struct summary *summary, struct error *error)
{
    const uint8_t *bytes = blob;
    if (length <= 1 + BINARY_COUNT * HASH_SIZE ||
        (bytes[0] != SUMMARY_VERSION && bytes[0] != SUMMARY_VERSION_WITH_ENDING))
        return fail(error, "a stored verdict is damaged");
    struct codec cursor = codec_reader(bytes + 1, length - 1);
    const uint8_t **binaries[BINARY_COUNT] = {&summary->digest, &summary->host, &summary->fingerprint,
                                              &summary->keys[0], &summary->keys[1]};
    for (int i = 0; i < BINARY_COUNT; i++, cursor.at += HASH_SIZE)
        *binaries[i] = cursor.at;
    tell_signers(summary);
    return (unpack_numbers(&cursor, summary) && unpack_texts(&cursor, summary) &&
            unpack_ending(&cursor, bytes[0], summary)) ||
           fail(error, "a stored verdict is damaged");
}

void summary_erase(struct buffer *out, const struct summary *summary, const char *account, const char *alias)
{
    /* Zeros would say that only the host signed. */
    uint8_t no_key[KEY_SIZE];
    memset(no_key, summary->signed_by == SIGNED_BY_HOST ? 0 : 0xFF, KEY_SIZE);
    bool goes[SEAT_COUNT];
    unsigned erased_seats = summary->erased_seats;
    buffer_add(out, &(uint8_t){SUMMARY_VERSION_WITH_ENDING}, 1);
    buffer_add(out, summary->digest, (size_t)(summary->keys[0] - summary->digest));
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        goes[seat] = strcmp(summary->players[seat].account, account) == 0;
        erased_seats |= (unsigned)goes[seat] << seat;
        buffer_add(out, goes[seat] ? no_key : summary->keys[seat], KEY_SIZE);
    }
    const char *numbers = (const char *)summary->keys[SEAT_COUNT - 1] + KEY_SIZE;
    buffer_add(out, numbers, (size_t)(summary->players[0].account - numbers));
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        struct player player = goes[seat] ? (struct player){.account = alias, .name = ""} : summary->players[seat];
        buffer_add(out, player.account, strlen(player.account) + 1);
        buffer_add(out, player.name, strlen(player.name) + 1);
    }
    buffer_add(out, summary->rules, strlen(summary->rules) + 1);
    codec_number(&(struct codec){.out = out}, summary->ending, ENDING_COUNT - 1);
    codec_number(&(struct codec){.out = out}, erased_seats, ALL_SEATS);
    codec_number(&(struct codec){.out = out}, summary->was_off_roster, 1);
}

bool summary_is_erased(const void *blob, size_t length)
{
    struct summary summary;
    return summary_unpack(blob, length, &summary, &(struct error){0}) && summary.erased_seats;
}

void summary_with_time_of(struct buffer *out, const struct buffer *sound, const struct buffer *damaged)
{
    enum { TIME_OFFSET = 1 + BINARY_COUNT * HASH_SIZE };
    size_t skipped = damaged->length < TIME_OFFSET ? damaged->length : TIME_OFFSET;
    struct codec time = codec_reader(buffer_text(damaged) + skipped, damaged->length - skipped);
    struct codec rest = codec_reader(sound->data + TIME_OFFSET, sound->length - TIME_OFFSET);
    buffer_add(out, sound->data, TIME_OFFSET);
    for (int i = AT_TIME; i < AT_STARTED; i++) {
        codec_signed(&(struct codec){.out = out}, codec_signed(&time, 0));
        codec_signed(&rest, 0);
    }
    buffer_add(out, rest.at, (size_t)(rest.end - rest.at));
}

bool summaries_agree(const struct summary *a, const struct summary *b)
{
    return a->status == b->status && a->findings == b->findings && a->hands == b->hands && a->ending == b->ending &&
           memcmp(a->points, b->points, sizeof a->points) == 0 && memcmp(a->counts, b->counts, sizeof a->counts) == 0;
}

int accounts_compare(const struct player a[SEAT_COUNT], const struct player b[SEAT_COUNT])
{
    int a_first = strcmp(a[0].account, a[1].account) > 0;
    int b_first = strcmp(b[0].account, b[1].account) > 0;
    int order = strcmp(a[a_first].account, b[b_first].account);
    return order ? order : strcmp(a[!a_first].account, b[!b_first].account);
}
