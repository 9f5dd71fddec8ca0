#include "standings/evidence.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { BLOCK_SIZE = 256 << 10 };

/* Blobs and texts lie in blocks that never move, since the structs point into them. */
struct evidence_block {
    struct evidence_block *next;
    size_t used, size;
    char bytes[];
};

static char *keep(struct evidence *evidence, const void *bytes, size_t length)
{
    struct evidence_block *block = evidence->blocks;
    if (!block || block->size - block->used < length) {
        size_t size = length > BLOCK_SIZE ? length : BLOCK_SIZE;
        block = must_exist(malloc(sizeof *block + size));
        *block = (struct evidence_block){.next = evidence->blocks, .size = size};
        evidence->blocks = block;
    }
    block->used += length;
    return memcpy(block->bytes + block->used - length, bytes, length);
}

bool evidence_add_summary(struct evidence *evidence, uint64_t index, const void *blob, size_t length,
                          struct error *error)
{
    struct game_evidence game = {.index = index};
    if (!summary_unpack(keep(evidence, blob, length), length, &game.summary, error))
        return false;
    evidence->games = grow(evidence->games, &evidence->game_capacity, evidence->game_count + 1, sizeof game);
    evidence->games[evidence->game_count++] = game;
    return true;
}

static bool add_ruling(struct evidence *evidence, uint64_t index, char *text, size_t length, struct error *error)
{
    struct ruling_evidence item = {.index = index};
    leaf_hash(text, length, item.hash);
    size_t offset = stand_in_offset(text, length);
    if (!ruling_parse(text + offset, length - offset, &item.ruling, error))
        return false;
    evidence->rulings = grow(evidence->rulings, &evidence->ruling_capacity, evidence->ruling_count + 1, sizeof item);
    evidence->rulings[evidence->ruling_count++] = item;
    return true;
}

static bool add_result(struct evidence *evidence, uint64_t index, char *text, size_t length, struct error *error)
{
    struct result_evidence item = {.index = index};
    leaf_hash(text, length, item.hash);
    size_t offset = stand_in_offset(text, length);
    if (!result_parse(text + offset, length - offset, &item.result, error))
        return false;
    const struct player *players = item.result.players;
    item.result.is_erased = offset && (is_alias(players[0].account) || is_alias(players[1].account));
    evidence->results = grow(evidence->results, &evidence->result_capacity, evidence->result_count + 1, sizeof item);
    evidence->results[evidence->result_count++] = item;
    return true;
}

static bool add_directive(struct evidence *evidence, uint64_t index, char *text, size_t length, struct error *error)
{
    struct directive_evidence item = {.index = index};
    leaf_hash(text, length, item.hash);
    size_t offset = stand_in_offset(text, length);
    if (!directive_parse(text + offset, length - offset, &item.directive, error))
        return false;
    evidence->directives =
        grow(evidence->directives, &evidence->directive_capacity, evidence->directive_count + 1, sizeof item);
    evidence->directives[evidence->directive_count++] = item;
    return true;
}

bool evidence_add_leaf(struct evidence *evidence, uint64_t index, const char *text, size_t length, struct error *error)
{
    char *kept = keep(evidence, text, length);
    size_t offset = stand_in_offset(text, length);
    int kind = leaf_kind_of(text + offset, length - offset);
    if (kind == LEAF_DIRECTIVE)
        return add_directive(evidence, index, kept, length, error);
    return kind == LEAF_RULING ? add_ruling(evidence, index, kept, length, error)
                               : add_result(evidence, index, kept, length, error);
}

void evidence_free(struct evidence *evidence)
{
    while (evidence->blocks) {
        struct evidence_block *next = evidence->blocks->next;
        free(evidence->blocks);
        evidence->blocks = next;
    }
    free(evidence->games);
    free(evidence->rulings);
    free(evidence->results);
    free(evidence->directives);
    buffer_free(&evidence->withheld_against);
    *evidence = (struct evidence){0};
}
