#include "server/resources/upload_scan.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"
#include "verify/replay.h"

enum { KEPT_BYTES_MAX = 6 << 20 };

/* A log can be made to have a finding at every entry, and a finding's words take ten times an entry's. */
enum { FINDINGS_FREE = 10000, ENTRIES_FOR_A_FINDING = 16, FINDINGS_MAX = 65536 };

/* About what each adds to the reply, receipt included. */
enum { BYTES_FOR_ITEM = 512, BYTES_FOR_VERDICT = 2560, BYTES_FOR_ENTRY = 2, BYTES_FOR_FINDING = 256 };

bool upload_scan_will_judge(const struct upload_scan *scan, const struct record *record)
{
    const struct header *header = &record->header;
    return !scan->trust || (!header->is_transcript && trust_has(scan->trust, header->parties[PARTY_HOST].key));
}

static bool check_findings(struct upload_scan *scan)
{
    size_t most = MIN(FINDINGS_FREE + scan->entries / ENTRIES_FOR_A_FINDING, FINDINGS_MAX);
    return scan->findings <= most ||
           reply_problem(scan->request, HTTP_413_TOO_LARGE,
                         "the records have more than %zu findings; send fewer at a time", most);
}

bool upload_scan_count_findings(struct upload_scan *scan, size_t findings)
{
    if (scan->is_large)
        return true;
    scan->findings += findings;
    return check_findings(scan);
}

/* A large upload is stored part by part, so its findings must be known beforehand. A replay alone costs little. */
static void foresee_findings(struct upload_scan *scan, const struct record *record)
{
    if (!record || !upload_scan_will_judge(scan, record))
        return;
    struct replay replay;
    replay_begin(&replay, record);
    while (replay_step(&replay))
        scan->findings += (size_t)replay.finding_count;
}

void upload_scan_free(struct upload_scan *scan)
{
    for (size_t i = 0; scan->kept && i < scan->count; i++) {
        struct read_item *item = &scan->kept[i];
        if (item->record)
            record_free(item->record);
        free(item->record);
        free((char *)item->problem);
        free((char *)item->id);
    }
    free(scan->kept);
    scan->kept = NULL;
    scan->kept_bytes = 0;
}

static void keep(struct upload_scan *scan, const struct read_item *item)
{
    scan->kept = grow(scan->kept, &scan->kept_capacity, scan->count + 1, sizeof *item);
    struct read_item *copy = &scan->kept[scan->count];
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
    struct upload_scan *scan = context;
    const struct record *record = item->record;
    size_t size = record ? sizeof *record + record->entry_count * sizeof *record->entries : BYTES_FOR_ITEM;
    if (!scan->is_large && scan->kept_bytes + size > KEPT_BYTES_MAX) {
        for (size_t i = 0; i < scan->count; i++)
            foresee_findings(scan, scan->kept[i].record);
        upload_scan_free(scan);
        scan->is_large = true;
    }
    if (scan->is_large) {
        foresee_findings(scan, record);
    } else {
        keep(scan, item);
        scan->kept_bytes += size;
    }
    scan->count++;
    scan->reply_bytes += BYTES_FOR_ITEM;
    if (record && upload_scan_will_judge(scan, record)) {
        scan->entries += record->entry_count;
        scan->reply_bytes += BYTES_FOR_VERDICT + BYTES_FOR_ENTRY * record->entry_count;
    }
    return true;
}

bool upload_scan_read(struct upload_scan *scan)
{
    struct request *request = scan->request;
    if (!request_records(request, take_item, scan) || !check_findings(scan))
        return false;
    if (!scan->is_large)
        request_drop_body(request);
    return request_hold(request, scan->kept_bytes + scan->reply_bytes + BYTES_FOR_FINDING * scan->findings);
}

bool upload_scan_visit(struct upload_scan *scan, read_sink sink, void *context)
{
    if (scan->is_large)
        return request_records(scan->request, sink, context);
    size_t next = 0;
    while (next < scan->count && sink(context, &scan->kept[next]))
        next++;
    return true;
}
