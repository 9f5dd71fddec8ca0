#include "certificate/unreplayed.h"

#include <stdlib.h>
#include <string.h>

#include "base/base64.h"
#include "base/memory.h"
#include "ledger/receipt.h"
#include "standings/table.h"

#define PRUNED_WORD "pruned "
#define ERASED_WORD "erased "

void unreplayed_write(struct buffer *out, const struct buffer *summary, bool is_erased)
{
    buffer_add_text(out, is_erased ? ERASED_WORD : PRUNED_WORD);
    base64_add(out, summary->data, summary->length);
    buffer_add_text(out, "\n");
}

/* No record's reader has seen this text. The label is held against the leaf later, which has only `started` as text. */
static bool is_well_formed(const struct summary *summary)
{
    struct error ignored = {0};
    struct instant started;
    const struct player *players = summary->players;
    const char *texts[] = {players[0].account, players[0].name, players[1].account, players[1].name};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!text_check(texts[i], strlen(texts[i]), &ignored))
            return false;
    if (!*players[0].account || !*players[1].account || strcmp(players[0].account, players[1].account) == 0)
        return false;
    return reason_check(summary->rules, strlen(summary->rules), &ignored) &&
           instant_parse(summary->label.started, strlen(summary->label.started), &started, &ignored) &&
           instant_compare(started, summary->label.started_at) == 0;
}

static bool take_game(struct unreplayed *unreplayed, struct span line, struct evidence *evidence)
{
    char blob[LEAF_MAX];
    size_t size;
    struct unreplayed_game game = {.is_erased = take_prefix(&line, ERASED_WORD)};
    if (!game.is_erased && !take_prefix(&line, PRUNED_WORD))
        return false;
    if (!base64_parse(line.text, line.length, blob, sizeof blob, &size) ||
        !evidence_add_summary(evidence, 0, blob, size, &(struct error){0}))
        return false;
    game.summary = evidence->games[evidence->game_count - 1].summary;
    unreplayed->games = grow(unreplayed->games, &unreplayed->game_capacity, unreplayed->game_count + 1, sizeof game);
    unreplayed->games[unreplayed->game_count++] = game;
    return is_well_formed(&game.summary) && (game.is_erased || !game.summary.erased_seats);
}

bool unreplayed_take_games(struct unreplayed *unreplayed, struct span file, struct evidence *evidence,
                           struct error *error)
{
    for (struct span line; take_line(&file, &line);)
        if (!take_game(unreplayed, line, evidence))
            return fail(error, "a stored verdict is damaged");
    return take_end(file, error);
}

/* An erasure may have come after the table, so each has a checkpoint of its own. */
bool unreplayed_take_erasures(struct unreplayed *unreplayed, struct span file, const uint8_t key[KEY_SIZE],
                              struct error *error)
{
    struct receipt receipt = {0};
    bool holds = true;
    for (size_t at = 0, length; holds && at < file.length; at += length) {
        length = receipt_length(file.text + at, file.length - at);
        holds = receipt_open(file.text + at, length, key, &receipt, error);
        const struct erasure *erasure = &receipt.leaf.erasure;
        if (holds && receipt.leaf.kind == LEAF_ERASURE)
            buffer_add(&unreplayed->declared, erasure->leaves, erasure->leaf_count * sizeof *erasure->leaves);
    }
    receipt_free(&receipt);
    return holds;
}

static bool require_declared(const struct buffer *declared, uint64_t index, struct error *error)
{
    if (leaves_have((const void *)declared->data, declared->length / sizeof index, index))
        return true;
    return fail(error, "leaf %llu is said to be erased, but no erasure in the ledger lists it",
                (unsigned long long)index);
}

static int by_digest(const void *digest, const void *game)
{
    return memcmp(digest, ((const struct game_evidence *)game)->summary.digest, HASH_SIZE);
}

bool unreplayed_check(struct unreplayed *unreplayed, const struct evidence *evidence, struct error *error)
{
    leaves_sort((void *)unreplayed->declared.data, unreplayed->declared.length / sizeof(uint64_t));
    for (size_t i = 0; i < unreplayed->game_count; i++) {
        const struct game_evidence *game = bsearch(unreplayed->games[i].summary.digest, evidence->games,
                                                   evidence->game_count, sizeof *game, by_digest);
        if (unreplayed->games[i].is_erased && !require_declared(&unreplayed->declared, game->index, error))
            return false;
    }
    const uint64_t *stand_ins = (const void *)unreplayed->stand_ins.data;
    for (size_t i = 0; i < unreplayed->stand_ins.length / sizeof *stand_ins; i++)
        if (!require_declared(&unreplayed->declared, stand_ins[i], error))
            return false;
    return true;
}

void unreplayed_free(struct unreplayed *unreplayed)
{
    free(unreplayed->games);
    buffer_free(&unreplayed->stand_ins);
    buffer_free(&unreplayed->declared);
}
