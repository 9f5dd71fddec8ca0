#include "verify/verdict.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "record/chain.h"
#include "verify/hint.h"
#include "verify/replay.h"

const char *const status_names[STATUS_COUNT] = {"malformed",  "unauthentic", "incomplete", "flagged",
                                                "consistent", "verified",    "vouched"};
const char *const signed_by_names[SIGNED_BY_COUNT] = {"nobody", "host", "all"};

static void add_finding(struct verdict *verdict, const struct finding *finding)
{
    verdict->findings =
        grow(verdict->findings, &verdict->finding_capacity, verdict->finding_count + 1, sizeof *finding);
    verdict->findings[verdict->finding_count++] = *finding;
}

static void add_signature_finding(struct verdict *verdict, enum finding_code code, const struct record *record,
                                  size_t entry)
{
    add_finding(verdict, &(struct finding){.code = code,
                                           .entry = (int)entry,
                                           .blame = PARTY_NONE,
                                           .move = record->entries[entry].move,
                                           .hint_rule = RULE_NONE});
}

/* Notes the earliest entry that is its signer's last and has no signature. Returns whether the host has any to sign. */
static bool find_missing_signature(const struct record *record, struct verdict *verdict)
{
    unsigned signers = 0;
    unsigned everybody = record->header.form == FORM_FULL ? (1U << PARTY_COUNT) - 1 : 1U << PARTY_HOST;
    size_t earliest = record->entry_count;
    for (size_t i = record->entry_count; i-- > 0 && signers != everybody;) {
        unsigned signer = 1U << entry_signer(&record->entries[i], &record->header);
        if (!(signers & signer) && !record->entries[i].is_signed)
            earliest = i;
        signers |= signer;
    }
    if (earliest < record->entry_count)
        add_signature_finding(verdict, FINDING_MISSING_SIGNATURE, record, earliest);
    return signers >> PARTY_HOST & 1;
}

static bool authenticate(const struct record *record, const struct trust *trust, struct verdict *verdict)
{
    const struct header *header = &record->header;
    bool host_signs = find_missing_signature(record, verdict);
    chain_begin(header, verdict->digest);
    for (size_t i = 0, chained = 0; i < record->entry_count; i++) {
        const struct entry *entry = &record->entries[i];
        if (!entry->is_signed && i + 1 < record->entry_count)
            continue;
        chain_extend_over(verdict->digest, record->entries + chained, i + 1 - chained, header->form);
        chained = i + 1;
        if (entry->is_signed && !verdict->finding_count && !entry_signature_is_valid(entry, verdict->digest, header))
            add_signature_finding(verdict, FINDING_BAD_SIGNATURE, record, i);
    }
    verdict->trusted = !verdict->finding_count && host_signs && trust_has(trust, header->parties[PARTY_HOST].key);
    return !verdict->finding_count;
}

static void add_hand(struct verdict *verdict, const struct hand_result *hand)
{
    verdict->hands = grow(verdict->hands, &verdict->hand_capacity, verdict->hand_count + 1, sizeof *hand);
    struct hand_result *added = &verdict->hands[verdict->hand_count++];
    *added = *hand;
    if (!hand->settled && hand->outcome != OUTCOME_VOID)
        added->outcome = OUTCOME_UNFINISHED;
}

/* Returns whether the log is complete: it has its end, and no sealed entry. */
static bool play_through(const struct record *record, struct verdict *verdict)
{
    struct replay replay;
    bool has_sealed = false;
    replay_begin(&replay, record);
    for (const struct entry *entry; (entry = replay_step(&replay));) {
        for (int i = 0; i < replay.finding_count; i++)
            add_finding(verdict, &replay.findings[i]);
        has_sealed |= entry->move.cover == COVER_SEALED;
        if (entry->move.act == ACT_TIMEOUT)
            verdict->timeouts[entry->move.seat]++;
        if (entry->move.act == ACT_SETTLE)
            add_hand(verdict, &replay.game.hand);
    }
    if ((size_t)replay.game.hand.number > verdict->hand_count)
        add_hand(verdict, &replay.game.hand);
    verdict->wall_checked = replay.wall_checked;
    verdict->ending = replay.game.ending;
    verdict->has_claimed = replay.game.phase == PHASE_ENDED;
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        verdict->points[seat] = replay.game.points[seat];
        verdict->claimed[seat] = verdict->has_claimed ? record->entries[record->entry_count - 1].move.points[seat] : 0;
    }
    return verdict->has_claimed && !has_sealed;
}

void verify_moves(const struct record *record, struct verdict *verdict)
{
    *verdict = (struct verdict){.engine = ENGINE_REVISION,
                                .hands = verdict->hands,
                                .hand_capacity = verdict->hand_capacity,
                                .findings = verdict->findings,
                                .finding_capacity = verdict->finding_capacity};
    if (!play_through(record, verdict))
        verdict->status = STATUS_INCOMPLETE;
    else
        verdict->status = verdict->finding_count ? STATUS_FLAGGED : STATUS_CONSISTENT;
}

void verify_proof(const struct record *record, const struct trust *trust, struct verdict *verdict)
{
    struct verdict proof = {.engine = ENGINE_REVISION, .status = STATUS_UNAUTHENTIC};
    if (record->header.form != FORM_TRANSCRIPT && !authenticate(record, trust, &proof)) {
        /* Nobody is known to have made these moves, so nothing that their replay found may be said. */
        verdict_free(verdict);
        *verdict = proof;
        return;
    }
    memcpy(verdict->digest, proof.digest, HASH_SIZE);
    verdict->trusted = proof.trusted;
    if (verdict->trusted && verdict->status == STATUS_CONSISTENT)
        verdict->status = status_when_trusted(record->header.form);
    hint_at_house_rules(&record->header.rules, verdict);
}

void verify_record(const struct record *record, const struct trust *trust, struct verdict *verdict)
{
    verify_moves(record, verdict);
    verify_proof(record, trust, verdict);
}

enum signed_by verdict_signed_by(const struct header *header, const struct verdict *verdict)
{
    /* A log that stops before its first hand has nothing that the host signed. */
    bool has_host_entry = verdict->hand_count || verdict->has_claimed;
    if (header->form == FORM_TRANSCRIPT || verdict->status == STATUS_UNAUTHENTIC || !has_host_entry)
        return SIGNED_BY_NOBODY;
    return header->form == FORM_FULL ? SIGNED_BY_ALL : SIGNED_BY_HOST;
}

enum status status_when_trusted(enum record_form form)
{
    return form == FORM_FULL ? STATUS_VERIFIED : STATUS_VOUCHED;
}

bool status_is_sound(enum status status)
{
    return status == STATUS_VERIFIED || status == STATUS_VOUCHED;
}

void verdict_free(struct verdict *verdict)
{
    free(verdict->hands);
    free(verdict->findings);
    *verdict = (struct verdict){0};
}
