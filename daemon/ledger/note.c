#include "ledger/note.h"

#include <string.h>

#include "base/base64.h"
#include "base/hex.h"
#include "base/text.h"
#include "ledger/lines.h"

#define SIGNATURE_MARK "\xE2\x80\x94 " /* an em dash and a space */

enum { ALGORITHM_ED25519 = 1, KEY_ID_SIZE = 4, SIGNATURES_MAX = 100, SIGNATURE_BYTES_MAX = 8192 };

static void key_id(struct span name, const uint8_t key[KEY_SIZE], uint8_t id[KEY_ID_SIZE])
{
    static const uint8_t between[] = {'\n', ALGORITHM_ED25519};
    struct hasher hasher;
    uint8_t hash[HASH_SIZE];
    hasher_begin(&hasher);
    hasher_add(&hasher, name.text, name.length);
    hasher_add(&hasher, between, sizeof between);
    hasher_add(&hasher, key, KEY_SIZE);
    hasher_finish(&hasher, hash);
    memcpy(id, hash, KEY_ID_SIZE);
}

bool ledger_name_check(const char *name, size_t length, struct error *error)
{
    bool valid = length && length <= LEDGER_NAME_MAX;
    for (size_t i = 0; valid && i < length; i++)
        valid = name[i] > ' ' && name[i] <= '~' && name[i] != '+';
    return valid || fail(error, "a ledger's name is 1 to %d ASCII characters with no space or \"+\", found \"%s\"",
                         LEDGER_NAME_MAX, printable_bytes(name, length).text);
}

static bool copy_name(struct span span, char name[LEDGER_NAME_MAX + 1], struct error *error)
{
    if (!ledger_name_check(span.text, span.length, error))
        return false;
    memcpy(name, span.text, span.length);
    name[span.length] = '\0';
    return true;
}

void verifier_write(struct buffer *out, const char *name, const uint8_t key[KEY_SIZE])
{
    uint8_t id[KEY_ID_SIZE];
    uint8_t typed[1 + KEY_SIZE] = {ALGORITHM_ED25519};
    key_id((struct span){.text = name, .length = strlen(name)}, key, id);
    memcpy(typed + 1, key, KEY_SIZE);
    buffer_printf(out, "%s+%s+", name, hex_of(id, sizeof id).text);
    base64_add(out, typed, sizeof typed);
}

bool verifier_parse(const char *text, size_t length, struct verifier *verifier, struct error *error)
{
    enum { ID_DIGITS = 2 * KEY_ID_SIZE };
    const char *plus = memchr(text, '+', length);
    struct span name = {.text = text, .length = plus ? (size_t)(plus - text) : length};
    size_t key_at = name.length + 1 + ID_DIGITS + 1;
    uint8_t given_id[KEY_ID_SIZE];
    uint8_t typed[1 + KEY_SIZE];
    if (key_at > length || text[key_at - 1] != '+' || !hex_parse(plus + 1, ID_DIGITS, given_id, KEY_ID_SIZE) ||
        !base64_parse_exact(text + key_at, length - key_at, typed, sizeof typed) || typed[0] != ALGORITHM_ED25519)
        return fail(error, "expected a verifier key as /v1/key gives it (NAME+ID+KEY), found \"%s\"",
                    printable_bytes(text, length).text);
    memcpy(verifier->key, typed + 1, KEY_SIZE);
    uint8_t id[KEY_ID_SIZE];
    key_id(name, verifier->key, id);
    if (memcmp(id, given_id, sizeof id) != 0 || key_is_weak(verifier->key))
        return fail(error, "the verifier key is mistyped: its three parts do not fit together");
    return copy_name(name, verifier->name, error);
}

void note_sign(struct buffer *note, const struct notary *notary)
{
    uint8_t signature[KEY_ID_SIZE + SIGNATURE_SIZE];
    key_id((struct span){.text = notary->name, .length = strlen(notary->name)}, signer_key(notary->signer), signature);
    signer_sign(notary->signer, note->data, note->length, signature + KEY_ID_SIZE);
    buffer_printf(note, "\n" SIGNATURE_MARK "%s ", notary->name);
    base64_add(note, signature, sizeof signature);
    buffer_add_text(note, "\n");
}

/* The text ends at the last blank line. */
static bool split_note(const char *bytes, size_t length, struct note *note, struct error *error)
{
    *note = (struct note){.text = bytes};
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\r')
            return fail(error, "its line ends were changed to CR LF; it must be kept byte for byte");
        if ((uint8_t)bytes[i] < ' ' && bytes[i] != '\n')
            return fail(error, "it is not a signed note");
        if (i && bytes[i] == '\n' && bytes[i - 1] == '\n')
            note->length = i;
    }
    return (note->length && utf8_is_valid(bytes, length)) || fail(error, "it is not a signed note");
}

/* Sets note->name if the line is the key's. */
static bool check_signature(struct span line, const uint8_t key[KEY_SIZE], struct note *note, struct error *error)
{
    const char *space = take_prefix(&line, SIGNATURE_MARK) ? memchr(line.text, ' ', line.length) : NULL;
    struct span name = {.text = line.text, .length = space ? (size_t)(space - line.text) : 0};
    uint8_t signature[SIGNATURE_BYTES_MAX];
    size_t size;
    if (!name.length || !base64_parse(space + 1, line.length - name.length - 1, signature, sizeof signature, &size) ||
        size <= KEY_ID_SIZE)
        return fail(error, "its signature line is damaged");
    uint8_t id[KEY_ID_SIZE];
    key_id(name, key, id);
    if (memcmp(id, signature, sizeof id) != 0)
        return true;
    if (size != KEY_ID_SIZE + SIGNATURE_SIZE ||
        !signature_is_valid(key, note->text, note->length, signature + KEY_ID_SIZE))
        return fail(error, "its signature does not verify: it was changed after it was signed");
    return copy_name(name, note->name, error);
}

bool note_open(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct note *note, struct error *error)
{
    if (!split_note(bytes, length, note, error))
        return false;
    struct span rest = {.text = bytes + note->length + 1, .length = length - note->length - 1};
    struct span line;
    for (int count = 0; count < SIGNATURES_MAX && take_line(&rest, &line); count++)
        if (!check_signature(line, key, note, error))
            return false;
    if (rest.length)
        return fail(error, "its signature line is damaged");
    return note->name[0] || fail(error, "it is not signed by this key");
}

bool note_open_sole(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct note *note,
                    struct error *error)
{
    if (!note_open(bytes, length, key, note, error))
        return false;
    struct span rest = {.text = bytes + note->length + 1, .length = length - note->length - 1};
    struct span signature;
    take_line(&rest, &signature);
    return take_end(rest, error);
}

void checkpoint_sign(struct buffer *note, const struct notary *notary, uint64_t size, const uint8_t root[HASH_SIZE])
{
    buffer_clear(note);
    buffer_printf(note, "%s\n%llu\n", notary->name, (unsigned long long)size);
    base64_add(note, root, HASH_SIZE);
    buffer_add_text(note, "\n");
    note_sign(note, notary);
}

bool checkpoint_open(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct checkpoint *checkpoint,
                     struct error *error)
{
    struct note note;
    if (!note_open(bytes, length, key, &note, error))
        return false;
    struct span rest = {.text = note.text, .length = note.length};
    struct span size;
    struct span root;
    if (!take_format(&rest, note.name, error) || !take_line(&rest, &size) || !take_line(&rest, &root) || rest.length ||
        !span_count(size, &checkpoint->size) ||
        !base64_parse_exact(root.text, root.length, checkpoint->root, HASH_SIZE))
        return fail(error, "it is signed, but it is not a checkpoint");
    memcpy(checkpoint->name, note.name, sizeof note.name);
    return true;
}

bool checkpoints_equal(const struct checkpoint *a, const struct checkpoint *b)
{
    return strcmp(a->name, b->name) == 0 && a->size == b->size && memcmp(a->root, b->root, HASH_SIZE) == 0;
}
