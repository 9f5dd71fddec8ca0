/*
 * Usage: floor FILE. Prints the entries in a file of signed games, and the CPU seconds that the libraries alone need
 * for them: to unpack, to run yajl with empty callbacks, for the format's hashes, and to check each signature.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <yajl/yajl_parse.h>

#include "record/reader.h"

struct census {
    uint64_t entries, salted, hands, signatures;
};

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool count(void *context, const struct read_item *item)
{
    struct census *census = context;
    for (size_t i = 0; item->record && i < item->record->entry_count; i++) {
        const struct entry *entry = &item->record->entries[i];
        census->entries++;
        census->salted += entry->move.cover == COVER_SALTED;
        census->hands += entry->move.act == ACT_START;
        census->signatures += entry->is_signed;
    }
    return item->record;
}

static int ignore(void *context)
{
    return context != NULL;
}

static int ignore_number(void *context, const char *text, size_t length)
{
    (void)text, (void)length;
    return ignore(context);
}

static int ignore_text(void *context, const unsigned char *text, size_t length)
{
    (void)text, (void)length;
    return ignore(context);
}

static bool unpack_and_parse(struct source *source, struct error *error)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = ignore_number,
        .yajl_string = ignore_text,
        .yajl_start_map = ignore,
        .yajl_map_key = ignore_text,
        .yajl_end_map = ignore,
        .yajl_start_array = ignore,
        .yajl_end_array = ignore,
    };
    yajl_handle parser = yajl_alloc(&callbacks, NULL, source);
    yajl_config(parser, yajl_allow_multiple_values, 1);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    struct buffer text = {0};
    enum source_status status = SOURCE_MORE;
    while (status == SOURCE_MORE) {
        buffer_clear(&text);
        status = source_read(source, &text, 128 << 10, error);
        if (yajl_parse(parser, (const unsigned char *)buffer_text(&text), text.length) != yajl_status_ok)
            status = SOURCE_BROKEN;
    }
    buffer_free(&text);
    yajl_free(parser);
    return status == SOURCE_END;
}

/* Texts of the usual lengths. A link needs the one before; a seal and a block of the shuffle do not. */
static void hash(const struct census *census)
{
    enum { OPEN_LINE = 20, SALTED_LINE = 80, SEAL_TEXT = 35, SHUFFLE_TEXT = 40, BLOCKS_A_HAND = 6 };
    uint8_t chained[HASH_SIZE + SALTED_LINE] = {0};
    const uint8_t text[SHUFFLE_TEXT] = {0};
    for (uint64_t i = 0; i < census->entries; i++) {
        bool salted = i < census->salted;
        if (salted)
            sha256(text, SEAL_TEXT, chained + HASH_SIZE);
        sha256(chained, HASH_SIZE + (salted ? SALTED_LINE : OPEN_LINE), chained);
    }
    for (uint64_t i = 0; i < census->hands * BLOCKS_A_HAND; i++)
        sha256(text, SHUFFLE_TEXT, chained);
}

/* Different signatures, as in real games: the check branches on their bits. */
enum { SAMPLES = 512 };

struct sample {
    uint8_t key[KEY_SIZE], signature[SIGNATURE_SIZE];
};

static void make_samples(struct sample *samples)
{
    for (int i = 0; i < SAMPLES; i++) {
        struct signer *signer = signer_generate();
        memcpy(samples[i].key, signer_key(signer), KEY_SIZE);
        signer_sign(signer, samples[i].key, KEY_SIZE, samples[i].signature);
        signer_free(signer);
    }
}

static bool check_signatures(const struct sample *samples, uint64_t signatures)
{
    bool valid = true;
    for (uint64_t i = 0; i < signatures; i++) {
        const struct sample *sample = &samples[i % SAMPLES];
        valid &= signature_is_valid(sample->key, sample->key, KEY_SIZE, sample->signature);
    }
    return valid;
}

int main(int argc, char **argv)
{
    static struct sample samples[SAMPLES];
    struct census census = {0};
    struct error error = {.text = "expected a file of well-formed records"};
    struct source *source = source_new();
    make_samples(samples);
    bool done = argc == 2 && source_open_file(source, argv[1], &error) &&
                records_read(source, &(struct read_job){count, &census}, &error) == READ_OK &&
                source_open_file(source, argv[1], &error);
    double start = cpu_seconds();
    done = done && unpack_and_parse(source, &error);
    double parsed = cpu_seconds();
    hash(&census);
    double hashed = cpu_seconds();
    done = done && check_signatures(samples, census.signatures);
    if (done)
        printf("{\"entries\": %llu, \"parse\": %f, \"hash\": %f, \"signatures\": %f}\n",
               (unsigned long long)census.entries, parsed - start, hashed - parsed, cpu_seconds() - hashed);
    else
        fprintf(stderr, "floor: %s\n", error.text);
    source_free(source);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
