#include <stdio.h>
#include <string.h>

#include "fuzz.h"
#include "record/chain.h"
#include "record/pack.h"
#include "record/writer.h"
#include "render/finding.h"
#include "render/verdict.h"
#include "words/language.h"

void invariant_broken(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken invariant: %s\n", file, line, condition);
    abort();
}

void add_text_seeds(const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_seed(texts[i], strlen(texts[i]));
}

const struct wording *wording_for(size_t size)
{
    return &wordings[size % LANGUAGE_COUNT];
}

void require_reason(const char *text)
{
    bool is_readable = text[0] && utf8_is_valid(text, strlen(text));
    for (const char *at = text; *at; at++)
        is_readable &= (unsigned char)*at >= ' ' || *at == '\n';
    if (!is_readable)
        fprintf(stderr, "The reason is \"%s\"\n", printable(text).text);
    INVARIANT(is_readable);
}

void require_json(const struct buffer *text)
{
    struct error error = {0};
    struct json_value *value = json_parse(text->data, text->length, &error);
    INVARIANT(value);
    json_free(value);
}

bool same_text(const struct buffer *a, const struct buffer *b)
{
    return a->length == b->length && memcmp(buffer_text(a), buffer_text(b), a->length) == 0;
}

void sample_game(int number, struct record *record)
{
    struct simulation_settings settings = {.seed = "fuzz", .event = "金華盃", .hands = 1 + number % 2, .players = 4};
    house_rules_init(&settings.rules);
    settings.faults = number % 4 == 3 ? FAULT_SCALE : 0;
    settings.form = number % 3 == 2 ? FORM_TRANSCRIPT : FORM_FULL;
    struct simulation *simulation = simulation_new(&settings);
    struct host host = {0};
    simulation_play(simulation, number + 1, &host);
    *record = (struct record){0};
    record_copy(record, &host.record);
    host_free(&host);
    simulation_free(simulation);
}

/* Frees the copy. */
static void require_same_record(const struct record *record, struct record *copy)
{
    struct buffer lines[2] = {0};
    record_write_line(&lines[0], record);
    record_write_line(&lines[1], copy);
    INVARIANT(same_text(&lines[0], &lines[1]));
    if (record->header.form != FORM_TRANSCRIPT) {
        uint8_t digests[2][HASH_SIZE];
        chain_digest(record, digests[0]);
        chain_digest(copy, digests[1]);
        INVARIANT(memcmp(digests[0], digests[1], HASH_SIZE) == 0);
    }
    buffer_free(&lines[0]);
    buffer_free(&lines[1]);
    record_free(copy);
}

void require_survives_writing(const struct record *record)
{
    struct error error = {0};
    struct buffer line = {0};
    struct record copy = {0};
    record_write_line(&line, record);
    INVARIANT(record_parse(line.data, line.length, &copy, &error));
    require_same_record(record, &copy);
    buffer_free(&line);
}

void require_survives_packing(const struct record *record)
{
    struct error error = {0};
    struct buffer packed = {0};
    struct record copy = {0};
    record_pack(&packed, record);
    INVARIANT(record_unpack(packed.data, packed.length, &copy, &error));
    require_same_record(record, &copy);
    buffer_free(&packed);
}

void verify_and_render(const struct record *record, const struct wording *wording, struct verdict *verdict)
{
    *verdict = (struct verdict){0};
    verify_record(record, NULL, verdict);
    INVARIANT(verdict->status != STATUS_VERIFIED); /* nobody is trusted */
    INVARIANT(verdict->points[0] == -verdict->points[1]);

    struct buffer out = {0};
    for (size_t i = 0; i < verdict->finding_count; i++) {
        say_finding(&out, wording, &record->header, verdict, &verdict->findings[i]);
        require_reason(buffer_text(&out));
        buffer_clear(&out);
    }
    struct json_writer json = json_begin(&out);
    json_put_verdict(&json, NULL, record, verdict, wording);
    json_finish(&json);
    require_json(&out);
    buffer_free(&out);
}
