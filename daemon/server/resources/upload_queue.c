#include "server/resources/upload_queue.h"

#include <event2/buffer.h>

#include "base/memory.h"
#include "record/pack.h"

/*
 * An item is this head and its id; then its problem, or else its packed record and its verdict with hands and findings.
 * These bytes never leave the process, so structs go in as they are.
 */
struct head {
    uint64_t number, line;
    size_t id_length, problem_length, record_length;
};

static void put(struct upload_queue *queue, const void *bytes, size_t length)
{
    if (length && evbuffer_add(queue->packed, bytes, length) != 0)
        must_exist(NULL);
}

static void get(struct upload_queue *queue, void *bytes, size_t length)
{
    evbuffer_remove(queue->packed, bytes, length);
}

static void get_buffer(struct upload_queue *queue, struct buffer *buffer, size_t length)
{
    buffer_clear(buffer);
    get(queue, buffer_room(buffer, length), length);
    buffer_resize(buffer, length);
}

static void put_verdict(struct upload_queue *queue, const struct verdict *verdict)
{
    put(queue, verdict, sizeof *verdict);
    put(queue, verdict->hands, verdict->hand_count * sizeof *verdict->hands);
    put(queue, verdict->findings, verdict->finding_count * sizeof *verdict->findings);
}

static void get_verdict(struct upload_queue *queue, struct verdict *verdict)
{
    verdict_free(verdict);
    get(queue, verdict, sizeof *verdict);
    verdict->hand_capacity = verdict->hand_count;
    verdict->hands = allocate(verdict->hand_count, sizeof *verdict->hands);
    get(queue, verdict->hands, verdict->hand_count * sizeof *verdict->hands);
    verdict->finding_capacity = verdict->finding_count;
    verdict->findings = allocate(verdict->finding_count, sizeof *verdict->findings);
    get(queue, verdict->findings, verdict->finding_count * sizeof *verdict->findings);
}

static void pack_newest(struct upload_queue *queue)
{
    if (!queue->has_newest)
        return;
    queue->has_newest = false;
    if (!queue->packed)
        queue->packed = must_exist(evbuffer_new());
    const struct read_item *read = &queue->item.read;
    buffer_clear(&queue->scratch);
    if (read->record)
        record_pack(&queue->scratch, read->record);
    struct head head = {.number = read->number,
                        .line = read->line,
                        .id_length = queue->id.length,
                        .problem_length = queue->problem.length,
                        .record_length = queue->scratch.length};
    put(queue, &head, sizeof head);
    put(queue, queue->id.data, head.id_length);
    put(queue, queue->problem.data, head.problem_length);
    put(queue, queue->scratch.data, head.record_length);
    if (read->record)
        put_verdict(queue, &queue->item.verdict);
}

static bool unpack_oldest(struct upload_queue *queue, struct error *error)
{
    struct head head;
    get(queue, &head, sizeof head);
    get_buffer(queue, &queue->id, head.id_length);
    get_buffer(queue, &queue->problem, head.problem_length);
    get_buffer(queue, &queue->scratch, head.record_length);
    struct read_item *read = &queue->item.read;
    *read = (struct read_item){.id = buffer_text(&queue->id), .number = head.number, .line = head.line};
    if (!head.record_length) {
        read->problem = buffer_text(&queue->problem);
        return true;
    }
    if (!record_unpack(queue->scratch.data, head.record_length, &queue->record, error))
        return false;
    read->record = &queue->record;
    get_verdict(queue, &queue->item.verdict);
    return true;
}

void upload_queue_add(struct upload_queue *queue, const struct read_item *item, struct verdict *verdict)
{
    pack_newest(queue);
    queue->has_newest = true;
    buffer_clear(&queue->id);
    buffer_add_text(&queue->id, item->id);
    buffer_clear(&queue->problem);
    struct read_item *read = &queue->item.read;
    *read = (struct read_item){.id = buffer_text(&queue->id), .number = item->number, .line = item->line};
    if (!item->record) {
        buffer_add_text(&queue->problem, item->problem);
        read->problem = buffer_text(&queue->problem);
        return;
    }
    struct record used_record = queue->record;
    queue->record = *item->record;
    *item->record = used_record;
    read->record = &queue->record;
    struct verdict used_verdict = queue->item.verdict;
    queue->item.verdict = *verdict;
    *verdict = used_verdict;
}

static void free_unpacked(struct upload_queue *queue)
{
    record_free(&queue->record);
    verdict_free(&queue->item.verdict);
    buffer_free(&queue->id);
    buffer_free(&queue->problem);
    buffer_free(&queue->scratch);
}

void upload_queue_compact(struct upload_queue *queue)
{
    pack_newest(queue);
    free_unpacked(queue);
}

struct upload_item *upload_queue_take(struct upload_queue *queue, struct error *error)
{
    if (!upload_queue_size(queue))
        return &queue->item;
    /* The older items are unpacked into the newest one's place. */
    pack_newest(queue);
    return unpack_oldest(queue, error) ? &queue->item : NULL;
}

size_t upload_queue_size(const struct upload_queue *queue)
{
    return queue->packed ? evbuffer_get_length(queue->packed) : 0;
}

void upload_queue_free(struct upload_queue *queue)
{
    free_unpacked(queue);
    if (queue->packed)
        evbuffer_free(queue->packed);
    *queue = (struct upload_queue){0};
}
