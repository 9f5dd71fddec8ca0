#include "ledger/erasure.h"

#include <string.h>

#include "base/hex.h"
#include "ledger/leaf_lines.h"
#include "ledger/merkle.h"

enum { ALIAS_DIGITS = 16 };

void leaf_write_erasure(struct buffer *out, const struct erasure *erasure)
{
    buffer_printf(out, ERASURE_FORMAT "\ntime %s\nalias %s\n", instant_format(erasure->time).text, erasure->alias);
    buffer_add_text(out, "leaves ");
    for (size_t i = 0; i < erasure->leaf_count; i++)
        buffer_printf(out, "%s%llu", i ? " " : "", (unsigned long long)erasure->leaves[i]);
    buffer_add_text(out, "\n");
}

static bool read_leaves(struct reading_leaf *in, struct erasure *erasure)
{
    struct span list;
    if (!take_field(&in->rest, "leaves", &list, in->error))
        return false;
    for (erasure->leaf_count = 0; list.length; take_prefix(&list, " ")) {
        const char *space = memchr(list.text, ' ', list.length);
        struct span word = {.text = list.text, .length = space ? (size_t)(space - list.text) : list.length};
        if (erasure->leaf_count == ERASED_PER_LEAF || !span_count(word, &erasure->leaves[erasure->leaf_count++]))
            return bad_field("leaves", in->error);
        list = (struct span){.text = list.text + word.length, .length = list.length - word.length};
    }
    return true;
}

bool erasure_parse(char *text, size_t length, struct erasure *erasure, struct error *error)
{
    struct reading_leaf in = {.rest = {.text = text, .length = length}, .error = error};
    return take_format(&in.rest, ERASURE_FORMAT, error) && take_time(&in.rest, "time", &erasure->time, error) &&
           read_text(&in, "alias", &erasure->alias) && read_leaves(&in, erasure) && take_end(in.rest, error);
}

bool is_alias(const char *account)
{
    struct span rest = {.text = account, .length = strlen(account)};
    if (!take_prefix(&rest, ALIAS_PREFIX))
        return false;
    return rest.length == ALIAS_DIGITS && strspn(rest.text, "0123456789abcdef") == ALIAS_DIGITS;
}

static bool read_stand_in(const char *stored, size_t length, uint8_t hash[HASH_SIZE])
{
    struct span rest = {.text = stored, .length = length};
    struct span line;
    return take_prefix(&rest, STAND_IN_OPENING) && take_line(&rest, &line) &&
           hex_parse(line.text, line.length, hash, HASH_SIZE);
}

size_t stand_in_offset(const char *stored, size_t length)
{
    uint8_t hash[HASH_SIZE];
    return read_stand_in(stored, length, hash) ? STAND_IN_EXTRA : 0;
}

void leaf_hash(const void *stored, size_t length, uint8_t hash[HASH_SIZE])
{
    if (!read_stand_in(stored, length, hash))
        merkle_leaf_hash(stored, length, hash);
}

void stand_in_write(struct buffer *out, struct span stored, const struct buffer *redacted)
{
    uint8_t hash[HASH_SIZE];
    leaf_hash(stored.text, stored.length, hash);
    buffer_printf(out, STAND_IN_OPENING "%s\n", hex_of(hash, HASH_SIZE).text);
    buffer_add(out, redacted->data, redacted->length);
}
