#include "server/intake.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"
#include "verify/replay.h"

enum { KEPT_BYTES_MAX = 6 << 20 };

/* A log can be made to have a finding at every entry, and a finding's words take ten times an entry's. */
enum { FINDINGS_FREE = 10000, ENTRIES_FOR_A_FINDING = 16, FINDINGS_MAX = 65536 };

/* About what each adds to the reply, receipt included. */
enum { BYTES_FOR_ITEM = 512, BYTES_FOR_VERDICT = 2560, BYTES_FOR_ENTRY = 2, BYTES_FOR_FINDING = 256 };

bool intake_will_judge(const struct intake *intake, const struct record *record)
{
    const struct header *header = &record->header;
    return !intake->trust || (!header->is_transcript && trust_has(intake->trust, header->parties[PARTY_HOST].key));
}

static bool check_findings(struct intake *intake)
{
    size_t most = MIN(FINDINGS_FREE + intake->entries / ENTRIES_FOR_A_FINDING, FINDINGS_MAX);
    return intake->findings <= most ||
           reply_problem(intake->request, HTTP_413_TOO_LARGE,
                         "the records have more than %zu findings; send fewer at a time", most);
}

bool intake_count_findings(struct intake *intake, size_t findings)
{
    if (intake->is_large)
        return true;
    intake->findings += findings;
    return check_findings(intake);
}

/* A large upload is stored part by part, so its findings must be known beforehand. A replay alone costs little. */
static void foresee_findings(struct intake *intake, const struct record *record)
{
    if (!record || !intake_will_judge(intake, record))
        return;
    struct replay replay;
    replay_begin(&replay, record);
    while (replay_step(&replay))
        intake->findings += (size_t)replay.finding_count;
}

void intake_free(struct intake *intake)
{
    for (size_t i = 0; intake->kept && i < intake->count; i++) {
        struct read_item *item = &intake->kept[i];
        if (item->record)
            record_free(item->record);
        free(item->record);
        free((char *)item->problem);
        free((char *)item->id);
    }
    free(intake->kept);
    intake->kept = NULL;
    intake->kept_bytes = 0;
}

static void keep(struct intake *intake, const struct read_item *item)
{
    intake->kept = grow(intake->kept, &intake->kept_capacity, intake->count + 1, sizeof *item);
    struct read_item *copy = &intake->kept[intake->count];
    *copy = (struct read_item){.id = copy_text(item->id), .number = item->number, .line = item->line};
    if (item->record) {
        copy->record = allocate(1, sizeof *copy->record);
        record_copy(copy->record, item->record);
    } else {
        copy->problem = copy_text(item->problem);
    }
}

static bool take_item(void *context, const struct read_item *item)
{
    struct intake *intake = context;
    const struct record *record = item->record;
    size_t size = record ? sizeof *record + record->entry_count * sizeof *record->entries : BYTES_FOR_ITEM;
    if (!intake->is_large && intake->kept_bytes + size > KEPT_BYTES_MAX) {
        for (size_t i = 0; i < intake->count; i++)
            foresee_findings(intake, intake->kept[i].record);
        intake_free(intake);
        intake->is_large = true;
    }
    if (intake->is_large) {
        foresee_findings(intake, record);
    } else {
        keep(intake, item);
        intake->kept_bytes += size;
    }
    intake->count++;
    intake->reply_bytes += BYTES_FOR_ITEM;
    if (record && intake_will_judge(intake, record)) {
        intake->entries += record->entry_count;
        intake->reply_bytes += BYTES_FOR_VERDICT + BYTES_FOR_ENTRY * record->entry_count;
    }
    return true;
}

bool intake_read(struct intake *intake)
{
    struct request *request = intake->request;
    if (!request_records(request, take_item, intake) || !check_findings(intake))
        return false;
    if (!intake->is_large)
        request_drop_body(request);
    return request_hold(request, intake->kept_bytes + intake->reply_bytes + BYTES_FOR_FINDING * intake->findings);
}

bool intake_visit(struct intake *intake, read_sink sink, void *context)
{
    if (intake->is_large)
        return request_records(intake->request, sink, context);
    size_t next = 0;
    while (next < intake->count && sink(context, &intake->kept[next]))
        next++;
    return true;
}
