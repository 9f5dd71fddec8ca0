#include "ledger/leaf.h"

#include <string.h>

#include "base/hex.h"
#include "json/value.h"
#include "ledger/leaf_lines.h"

static const char *const formats[LEAF_KIND_COUNT] = {
    [LEAF_VERDICT] = "jinhua-verdict/1", [LEAF_RULING] = "jinhua-ruling/1",   [LEAF_RESULT] = "jinhua-result/1",
    [LEAF_TABLE] = "jinhua-table/1",     [LEAF_DIRECTIVE] = DIRECTIVE_FORMAT, [LEAF_ERASURE] = ERASURE_FORMAT,
};

static const char *const marked_formats[LEAF_KIND_COUNT] = {
    [LEAF_RULING] = "jinhua-ruling/2",
    [LEAF_RESULT] = "jinhua-result/2",
};

#define FORFEIT_LINE "outcome forfeit\n"
#define BYE_LINE "outcome bye\n"
#define DISTINCT_LINE "accounts distinct\n"

static const char *const forfeiter_names[] = {"0", "1", "both"};

const char *const decision_names[DECISION_COUNT] = {"accept", "points", "exclude"};

void findings_describe(struct buffer *out, uint32_t findings, const char *separator)
{
    for (int code = 0; code < FINDING_CODE_COUNT; code++) {
        if (!(findings >> code & 1))
            continue;
        buffer_add_text(out, finding_table[code].name);
        buffer_add_text(out, findings >> code > 1 ? separator : "");
    }
}

int finding_named(const char *name, size_t length)
{
    for (int code = 0; code < FINDING_CODE_COUNT; code++)
        if (span_is((struct span){.text = name, .length = length}, finding_table[code].name))
            return code;
    return -1;
}

bool reason_check(const char *text, size_t length, struct error *error)
{
    if (length > REASON_MAX)
        return fail(error, "a reason has at most %d bytes, and this one has %zu", REASON_MAX, length);
    bool is_plain = utf8_is_valid(text, length);
    for (size_t i = 0; i < length; i++)
        is_plain &= (uint8_t)text[i] >= ' ' && text[i] != 0x7F;
    return is_plain || fail(error, "a reason is one line of text, with no control character");
}

bool ruling_is_marked(const struct ruling *ruling)
{
    return ruling->is_forfeit || ruling->token;
}

bool result_is_marked(const struct result *result)
{
    return result->is_forfeit || result->has_distinct_accounts || result->replaces_below || result->token ||
           result->round || result_is_bye(result);
}

static const char *format_of(enum leaf_kind kind, bool is_marked)
{
    return is_marked ? marked_formats[kind] : formats[kind];
}

static void write_label(struct buffer *out, const struct label *label)
{
    write_line(out, "id", label->id);
    write_line(out, "event", label->event);
    write_line(out, "started", label->started);
}

static void write_game(struct buffer *out, const uint8_t *digest, const uint8_t *host, const struct label *label)
{
    write_line(out, "digest", hex_of(digest, HASH_SIZE).text);
    write_line(out, "host", hex_of(host, KEY_SIZE).text);
    write_label(out, label);
}

static void write_points(struct buffer *out, const int64_t points[SEAT_COUNT])
{
    buffer_printf(out, "points %lld %lld\n", (long long)points[0], (long long)points[1]);
}

static void write_forfeit(struct buffer *out, bool is_forfeit, unsigned forfeiters)
{
    if (is_forfeit)
        buffer_add_text(out, FORFEIT_LINE);
    if (forfeiters)
        write_line(out, "forfeited_by", forfeiter_names[forfeiters - 1]);
}

void leaf_write_verdict(struct buffer *out, const struct summary *summary)
{
    write_opening(out, formats[LEAF_VERDICT], summary->time);
    write_game(out, summary->digest, summary->host, &summary->label);
    write_line(out, "status", status_names[summary->status]);
    buffer_add_text(out, "findings ");
    findings_describe(out, summary->findings, " ");
    buffer_add_text(out, "\n");
    write_points(out, summary->points);
    buffer_printf(out, "engine %u\n", (unsigned)summary->engine);
}

void leaf_write_ruling(struct buffer *out, const struct ruling *ruling)
{
    write_opening(out, format_of(LEAF_RULING, ruling_is_marked(ruling)), ruling->time);
    write_game(out, ruling->digest, ruling->host, &ruling->label);
    write_line(out, "decision", decision_names[ruling->decision]);
    if (ruling->decision == DECISION_POINTS)
        write_points(out, ruling->points);
    write_forfeit(out, ruling->is_forfeit, ruling->forfeiters);
    write_signing_off(out, ruling->token, ruling->referee, ruling->reason);
}

void leaf_write_result(struct buffer *out, const struct result *result)
{
    write_opening(out, format_of(LEAF_RESULT, result_is_marked(result)), result->time);
    write_label(out, &result->label);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        write_line(out, "account", result->players[seat].account);
        write_line(out, "name", result->players[seat].name);
    }
    write_points(out, result->points);
    write_forfeit(out, result->is_forfeit, result->forfeiters);
    if (result_is_bye(result))
        buffer_add_text(out, BYE_LINE);
    write_round(out, result->round);
    if (result->has_distinct_accounts)
        buffer_add_text(out, DISTINCT_LINE);
    if (result->replaces_below)
        buffer_printf(out, "replaces %llu\n", (unsigned long long)result->replaces_below);
    write_signing_off(out, result->token, result->referee, result->reason);
}

void leaf_write_table(struct buffer *out, const struct table_entry *table)
{
    write_opening(out, formats[LEAF_TABLE], table->time);
    write_line(out, "id", hex_of(table->id, HASH_SIZE).text);
    write_line(out, "event", table->event);
}

static bool read_hash(struct reading_leaf *in, const char *name, const uint8_t **hash)
{
    struct span value;
    uint8_t bytes[HASH_SIZE];
    if (!take_field(&in->rest, name, &value, in->error))
        return false;
    if (!hex_parse(value.text, value.length, bytes, sizeof bytes))
        return bad_field(name, in->error);
    *hash = memcpy((char *)value.text, bytes, sizeof bytes);
    return true;
}

static bool read_points(struct reading_leaf *in, int64_t points[SEAT_COUNT])
{
    const char *text;
    if (!read_text(in, "points", &text))
        return false;
    char *space = strchr(text, ' ');
    if (!space)
        return bad_field("points", in->error);
    *space = '\0';
    return decimal_parse(text, -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &points[0], in->error) &&
           decimal_parse(space + 1, -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &points[1], in->error);
}

static bool read_findings(struct reading_leaf *in, uint32_t *findings)
{
    const char *text;
    if (!read_text(in, "findings", &text))
        return false;
    for (*findings = 0; *text; text += *text == ' ') {
        size_t length = strcspn(text, " ");
        int code = finding_named(text, length);
        if (code < 0)
            return bad_field("findings", in->error);
        *findings |= UINT32_C(1) << code;
        text += length;
    }
    return true;
}

static bool names_marked_format(struct span leaf, enum leaf_kind kind)
{
    struct span line;
    if (!marked_formats[kind] || !take_line(&leaf, &line))
        return false;
    return span_is(line, marked_formats[kind]);
}

/* A leaf has one spelling, so its version says whether it has marks. */
static bool check_version(const struct reading_leaf *in, bool has_marks)
{
    return in->is_marked == has_marks || fail(in->error, "its leaf is of a kind that this release does not know");
}

static bool read_forfeit(struct reading_leaf *in, bool *is_forfeit, unsigned *forfeiters)
{
    *is_forfeit = take_prefix(&in->rest, FORFEIT_LINE);
    if (!*is_forfeit || !is_next(in, "forfeited_by "))
        return true;
    int choice = 0;
    bool is_read = read_choice(in, "forfeited_by", forfeiter_names, BOTH_SEATS, &choice);
    *forfeiters = (unsigned)choice + 1;
    return is_read;
}

static bool read_result_marks(struct reading_leaf *in, struct result *result)
{
    if (!read_forfeit(in, &result->is_forfeit, &result->forfeiters))
        return false;
    if (take_prefix(&in->rest, BYE_LINE) != result_is_bye(result))
        return bad_field("account", in->error);
    if (!read_round(in, &result->round))
        return false;
    result->has_distinct_accounts = take_prefix(&in->rest, DISTINCT_LINE);
    if (is_next(in, "replaces ")) {
        if (!take_count(&in->rest, "replaces", &result->replaces_below, in->error))
            return false;
        if (!result->replaces_below)
            return bad_field("replaces", in->error);
    }
    return read_token(in, &result->token) && check_version(in, result_is_marked(result));
}

static bool read_opening(struct reading_leaf *in, enum leaf_kind kind, struct instant *time)
{
    in->is_marked = names_marked_format(in->rest, kind);
    return take_format(&in->rest, format_of(kind, in->is_marked), in->error) &&
           take_time(&in->rest, "time", time, in->error);
}

static bool read_label(struct reading_leaf *in, struct label *label)
{
    return read_text(in, "id", &label->id) && read_text(in, "event", &label->event) &&
           read_text(in, "started", &label->started) &&
           instant_parse(label->started, strlen(label->started), &label->started_at, in->error);
}

static bool read_verdict(struct reading_leaf *in, struct summary *verdict)
{
    int status;
    uint64_t engine;
    *verdict = (struct summary){0};
    if (!read_opening(in, LEAF_VERDICT, &verdict->time) || !read_hash(in, "digest", &verdict->digest) ||
        !read_hash(in, "host", &verdict->host) || !read_label(in, &verdict->label) ||
        !read_choice(in, "status", status_names, STATUS_COUNT, &status) || !read_findings(in, &verdict->findings) ||
        !read_points(in, verdict->points) || !take_count(&in->rest, "engine", &engine, in->error))
        return false;
    verdict->status = status;
    verdict->engine = (uint32_t)engine;
    return engine <= UINT32_MAX ? take_end(in->rest, in->error) : bad_field("engine", in->error);
}

static bool read_table(struct reading_leaf *in, struct table_entry *table)
{
    return read_opening(in, LEAF_TABLE, &table->time) && read_hash(in, "id", &table->id) &&
           read_text(in, "event", &table->event) && take_end(in->rest, in->error);
}

bool ruling_parse(char *text, size_t length, struct ruling *ruling, struct error *error)
{
    struct reading_leaf in = {.rest = {.text = text, .length = length}, .error = error};
    int decision;
    *ruling = (struct ruling){0};
    if (!read_opening(&in, LEAF_RULING, &ruling->time) || !read_hash(&in, "digest", &ruling->digest) ||
        !read_hash(&in, "host", &ruling->host) || !read_label(&in, &ruling->label) ||
        !read_choice(&in, "decision", decision_names, DECISION_COUNT, &decision))
        return false;
    ruling->decision = decision;
    if (decision == DECISION_POINTS &&
        !(read_points(&in, ruling->points) && read_forfeit(&in, &ruling->is_forfeit, &ruling->forfeiters)))
        return false;
    return read_token(&in, &ruling->token) && check_version(&in, ruling_is_marked(ruling)) &&
           read_signing_off(&in, &ruling->referee, &ruling->reason);
}

bool result_parse(char *text, size_t length, struct result *result, struct error *error)
{
    struct reading_leaf in = {.rest = {.text = text, .length = length}, .error = error};
    *result = (struct result){0};
    if (!read_opening(&in, LEAF_RESULT, &result->time) || !read_label(&in, &result->label))
        return false;
    for (struct player *player = result->players; player < result->players + SEAT_COUNT; player++)
        if (!read_text(&in, "account", &player->account) || !read_text(&in, "name", &player->name))
            return false;
    return read_points(&in, result->points) && read_result_marks(&in, result) &&
           read_signing_off(&in, &result->referee, &result->reason);
}

/* What follows the two lines that every leaf opens with: its kind and its time. */
static struct span after_opening(struct span leaf)
{
    struct span line;
    take_line(&leaf, &line);
    take_line(&leaf, &line);
    return leaf;
}

bool leaves_differ_only_in_time(const struct buffer *leaf, const char *other, size_t length)
{
    if (leaf_kind_of(leaf->data, leaf->length) != leaf_kind_of(other, length))
        return false;
    struct span a = after_opening((struct span){.text = leaf->data, .length = leaf->length});
    struct span b = after_opening((struct span){.text = other, .length = length});
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

int leaf_kind_of(const char *text, size_t length)
{
    struct span rest = {.text = text, .length = length};
    struct span line;
    for (int kind = 0; kind < LEAF_KIND_COUNT; kind++)
        if (names_marked_format(rest, kind))
            return kind;
    return take_line(&rest, &line) ? span_find(line, formats, LEAF_KIND_COUNT) : -1;
}

bool leaf_parse(const char *text, size_t length, struct leaf *leaf, struct error *error)
{
    size_t offset = stand_in_offset(text, length);
    text += offset;
    length -= offset;
    int kind = leaf_kind_of(text, length);
    if (kind < 0 || length > LEAF_MAX)
        return fail(error, "its leaf is of a kind that this release does not know");
    leaf->kind = kind;
    memcpy(leaf->storage, text, length);
    if (kind == LEAF_RULING)
        return ruling_parse(leaf->storage, length, &leaf->ruling, error);
    if (kind == LEAF_ERASURE)
        return erasure_parse(leaf->storage, length, &leaf->erasure, error);
    if (kind == LEAF_DIRECTIVE)
        return directive_parse(leaf->storage, length, &leaf->directive, error);
    if (kind == LEAF_RESULT)
        return result_parse(leaf->storage, length, &leaf->result, error);
    struct reading_leaf in = {.rest = {.text = leaf->storage, .length = length}, .error = error};
    return kind == LEAF_VERDICT ? read_verdict(&in, &leaf->verdict) : read_table(&in, &leaf->table);
}
