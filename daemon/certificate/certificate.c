#include "certificate/certificate.h"

#include <string.h>

#include "base/base64.h"
#include "base/hex.h"
#include "certificate/layout.h"

enum { HASH_DIGITS = 2 * HASH_SIZE };

const char *const table_file_names[TABLE_FILE_COUNT] = {"table.json", "table.csv", "table.html"};

void write_file_hash(struct buffer *out, const uint8_t hash[HASH_SIZE], const char *name)
{
    buffer_printf(out, "sha256 %s  %s\n", hex_of(hash, HASH_SIZE).text, name);
}

bool take_file_hash(struct span *rest, uint8_t hash[HASH_SIZE], struct span *name, struct error *error)
{
    struct span value;
    if (!take_field(rest, "sha256", &value, error))
        return false;
    if (value.length < HASH_DIGITS || !hex_parse(value.text, HASH_DIGITS, hash, HASH_SIZE))
        return bad_field("sha256", error);
    *name = (struct span){.text = value.text + HASH_DIGITS, .length = value.length - HASH_DIGITS};
    return take_prefix(name, "  ") || bad_field("sha256", error);
}

void certificate_sign(struct buffer *note, struct certificate *certificate, const struct signer *signer)
{
    const struct checkpoint *head = &certificate->head;
    buffer_clear(note);
    buffer_printf(note, "%s\nledger %s\nsize %llu\nroot ", certificate->layout->format, head->name,
                  (unsigned long long)head->size);
    base64_add(note, head->root, HASH_SIZE);
    buffer_printf(note, "\ntime %s\nengine %llu\noptions ", instant_format(certificate->time).text,
                  (unsigned long long)certificate->engine);
    struct json_writer json = json_begin(note);
    files_put_all_options(&json, certificate->layout->words, &certificate->options);
    json_finish(&json);
    buffer_add_text(note, "\n");
    for (size_t i = 0; i < certificate->trusted.count; i++)
        buffer_printf(note, "trusted %s\n", hex_of(certificate->trusted.keys[i], KEY_SIZE).text);
    for (int file = 0; file < TABLE_FILE_COUNT; file++)
        write_file_hash(note, certificate->hashes[file], table_file_names[file]);
    note_sign(note, &(struct notary){.name = head->name, .signer = signer});
    sha256(note->data, note->length, certificate->id);
}

static bool take_head(struct span *rest, const struct note *note, struct checkpoint *head, struct error *error)
{
    struct span name;
    struct span root;
    if (!take_field(rest, "ledger", &name, error) || !take_count(rest, "size", &head->size, error) ||
        !take_field(rest, "root", &root, error))
        return false;
    memcpy(head->name, note->name, sizeof head->name);
    return (span_is(name, note->name) || bad_field("ledger", error)) &&
           (base64_parse_exact(root.text, root.length, head->root, HASH_SIZE) || bad_field("root", error));
}

static bool take_options(struct span *rest, struct certificate *certificate, struct error *error)
{
    struct span text;
    if (!take_field(rest, "options", &text, error))
        return false;
    struct json_value *object = json_parse(text.text, text.length, error);
    if (!object)
        return fail_at(error, "%s", "options");
    bool was_read = files_read_options(certificate->layout->words, object, &certificate->options, error);
    json_free(object);
    return was_read || fail_at(error, "%s", "options");
}

static bool take_trusted(struct span *rest, struct trust *trusted, struct error *error)
{
    struct span line;
    while (take_prefix(rest, "trusted ") && take_line(rest, &line)) {
        uint8_t key[KEY_SIZE];
        if (!key_parse(line.text, line.length, key, error))
            return false;
        trust_add(trusted, key);
    }
    return true;
}

static bool take_hashes(struct span *rest, struct certificate *certificate, struct error *error)
{
    for (int file = 0; file < TABLE_FILE_COUNT; file++) {
        struct span name;
        if (!take_file_hash(rest, certificate->hashes[file], &name, error))
            return false;
        if (!span_is(name, table_file_names[file]))
            return bad_field("sha256", error);
    }
    return take_end(*rest, error);
}

bool certificate_open(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct certificate *certificate,
                      struct error *error)
{
    struct note note;
    if (!note_open_sole(bytes, length, key, &note, error))
        return false;
    sha256(bytes, length, certificate->id);
    struct span rest = {.text = note.text, .length = note.length};
    certificate->layout = layout_take(&rest, error);
    if (!certificate->layout)
        return false;
    return take_head(&rest, &note, &certificate->head, error) && take_time(&rest, "time", &certificate->time, error) &&
           take_count(&rest, "engine", &certificate->engine, error) && take_options(&rest, certificate, error) &&
           take_trusted(&rest, &certificate->trusted, error) && take_hashes(&rest, certificate, error);
}

bool certificate_covers(const struct certificate *certificate, enum table_format file, const struct buffer *content,
                        struct error *error)
{
    uint8_t hash[HASH_SIZE];
    sha256(buffer_text(content), content->length, hash);
    return memcmp(hash, certificate->hashes[file], HASH_SIZE) == 0 ||
           fail(error, "%s was changed after it was signed", table_file_names[file]);
}

void certificate_free(struct certificate *certificate)
{
    options_free(&certificate->options);
    trust_free(&certificate->trusted);
}
