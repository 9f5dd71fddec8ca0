#include "verify/replay.h"

#include "record/chain.h"

void replay_begin(struct replay *replay, const struct record *record)
{
    replay->record = record;
    replay->next = 0;
    replay->finding_count = 0;
    replay->wall_checked = seed_from_record(record, &replay->seed);
    game_init(&replay->game, &record->header.rules, record->header.hands,
              replay->wall_checked ? seed_first_dealer(&replay->seed) : SEAT_NONE);
}

static int judge_secret(const struct header *header, const struct entry *entry, struct finding *finding)
{
    enum party author = move_author(&entry->move);
    if (header->form != FORM_FULL || secret_matches(entry->secret, header->parties[author].commit))
        return 0;
    *finding = (struct finding){.code = FINDING_BAD_COMMIT, .blame = author, .hint_rule = RULE_NONE};
    return 1;
}

const struct entry *replay_step(struct replay *replay)
{
    if (replay->next == replay->record->entry_count)
        return NULL;
    const struct entry *entry = &replay->record->entries[replay->next];
    if (entry->move.act == ACT_START && replay->wall_checked) {
        struct wall wall;
        seed_wall(&replay->seed, replay->game.hand.number + 1, &wall);
        game_set_wall(&replay->game, &wall);
    }
    int count = 0;
    if (act_table[entry->move.act].members & HAS_SECRET)
        count = judge_secret(&replay->record->header, entry, replay->findings);
    count += game_apply(&replay->game, &entry->move, replay->findings + count);
    for (int i = 0; i < count; i++) {
        replay->findings[i].entry = (int)replay->next;
        replay->findings[i].move = entry->move;
    }
    replay->finding_count = count;
    replay->next++;
    return entry;
}
