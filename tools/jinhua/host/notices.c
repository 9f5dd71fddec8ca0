#include "host/notices.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "host/journal.h"

static void forget_range(struct sessions *sessions, size_t first, size_t count)
{
    struct notices *notices = &sessions->notices;
    for (size_t i = first; i < first + count; i++) {
        journal_note_known(sessions, &notices->items[i]);
        free(notices->items[i].id);
        free(notices->items[i].line);
    }
    notices->count -= count;
    memmove(notices->items + first, notices->items + first + count, (notices->count - first) * sizeof *notices->items);
}

void notices_forget(struct sessions *sessions, const char *id)
{
    for (size_t i = 0; i < sessions->notices.count; i++) {
        if (strcmp(sessions->notices.items[i].id, id) == 0) {
            forget_range(sessions, i, 1);
            return;
        }
    }
}

void notices_keep(struct sessions *sessions, const char *id, const char *line, size_t length)
{
    struct notices *notices = &sessions->notices;
    notices_forget(sessions, id);
    notices->items = grow(notices->items, &notices->capacity, notices->count + 1, sizeof *notices->items);
    struct notice *notice = &notices->items[notices->count++];
    *notice = (struct notice){.id = copy_text(id), .line = copy_bytes(line, length)};
    journal_note_notice(sessions, notice);
}

void notices_acknowledge(struct sessions *sessions, const char *id)
{
    if (!sessions->notices.expects_acks)
        journal_note_acks(sessions);
    sessions->notices.expects_acks = true;
    notices_forget(sessions, id);
    /* A game stays open after its `finished` until the outbox has it too. */
    struct hosted_session *hosted = sessions_find(sessions, id);
    if (hosted && hosted->is_handed_over)
        hosted->is_acknowledged = true;
}

void notices_heard_from_server(struct sessions *sessions, int64_t now)
{
    struct notices *notices = &sessions->notices;
    if (notices->expects_acks)
        return;
    for (size_t i = notices->count; i > 0 && !notices->items[i - 1].read_at; i--)
        notices->items[i - 1].read_at = now;
    size_t known = 0;
    while (known < notices->count && now - notices->items[known].read_at >= NOTICE_PATIENCE_MS)
        known++;
    if (known)
        forget_range(sessions, 0, known);
}

void notices_repeat(struct sessions *sessions)
{
    for (size_t i = 0; i < sessions->notices.count; i++)
        if (!sessions_find(sessions, sessions->notices.items[i].id))
            buffer_printf(&sessions->replies, "%s\n", sessions->notices.items[i].line);
}

void notices_free(struct notices *notices)
{
    for (size_t i = 0; i < notices->count; i++) {
        free(notices->items[i].id);
        free(notices->items[i].line);
    }
    free(notices->items);
}
