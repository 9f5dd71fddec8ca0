#include "server/resources/upload_scan.h"

#include <string.h>
#include <sys/param.h>

/* A log can be made to have a finding at every entry, and a finding's words take ten times an entry's. */
enum { FINDINGS_FREE = 10000, ENTRIES_FOR_A_FINDING = 16, FINDINGS_MAX = 65536 };

/* About what each adds to the reply, receipt included. */
enum { BYTES_FOR_ITEM = 512, BYTES_FOR_VERDICT = 2560, BYTES_FOR_HAND = 160, BYTES_FOR_FINDING = 320 };

/* A finding may name two players, and JSON may double each byte of a name. */
enum { BYTES_FOR_NAME_BYTE = 4 };

size_t findings_reply_bytes(const struct header *header, size_t count)
{
    size_t longest = 0;
    for (int party = 0; party < PARTY_COUNT; party++)
        longest = MAX(longest, strlen(header->parties[party].name) + strlen(header->parties[party].account));
    return count * (BYTES_FOR_FINDING + BYTES_FOR_NAME_BYTE * longest);
}

bool upload_scan_will_judge(const struct upload_scan *scan, const struct record *record)
{
    const struct header *header = &record->header;
    return !scan->trust || (header->form != FORM_TRANSCRIPT && trust_has(scan->trust, header->parties[PARTY_HOST].key));
}

bool upload_check_findings(struct request *request, size_t findings, size_t entries)
{
    size_t most = MIN(FINDINGS_FREE + entries / ENTRIES_FOR_A_FINDING, FINDINGS_MAX);
    if (findings <= most)
        return true;
    return reply_problem(request, HTTP_413_TOO_LARGE, "the records have more than %zu findings; send fewer at a time",
                         most);
}

/* Replays and weighs the record, and gives about how much its verdict adds to the reply. */
static size_t scan_record(struct upload_scan *scan, struct record *record)
{
    if (!upload_scan_will_judge(scan, record)) {
        /* Its result names only the header. */
        record->entry_count = 0;
        verdict_free(&scan->verdict);
        return 0;
    }
    verify_moves(record, &scan->verdict);
    for (size_t i = 0; i < record->entry_count; i++)
        scan->weight.signatures += record->entries[i].is_signed;
    scan->entries += record->entry_count;
    scan->findings += scan->verdict.finding_count;
    size_t findings_bytes = findings_reply_bytes(&record->header, scan->verdict.finding_count);
    scan->longest_log_bytes = MAX(scan->longest_log_bytes, record->entry_count * sizeof *record->entries);
    scan->longest_findings_bytes = MAX(scan->longest_findings_bytes, findings_bytes);
    return BYTES_FOR_VERDICT + BYTES_FOR_HAND * scan->verdict.hand_count + findings_bytes;
}

static bool take_item(void *context, const struct read_item *item)
{
    struct upload_scan *scan = context;
    /* The upload will be refused. The rest is only read, in case it is past a plainer limit too. */
    if (scan->findings > FINDINGS_MAX) {
        scan->entries += item->record ? item->record->entry_count : 0;
        return true;
    }
    size_t reply_bytes = BYTES_FOR_ITEM + (item->record ? scan_record(scan, item->record) : 0);
    size_t before = upload_queue_size(&scan->queue);
    upload_queue_add(&scan->queue, item, &scan->verdict);
    size_t after = upload_queue_size(&scan->queue);
    /* An item leaves the queue as it enters the reply, so only the larger form counts. Packing is one item behind. */
    scan->peak_bytes += reply_bytes + MAX(after - before, scan->last_reply_bytes) - scan->last_reply_bytes;
    scan->last_reply_bytes = reply_bytes;
    scan->weight.records++;
    scan->has_failed = !request_hold(scan->request, after + scan->longest_log_bytes);
    return !scan->has_failed;
}

bool upload_scan_read(struct upload_scan *scan, request_handler *again)
{
    bool is_read = request_records(scan->request, take_item, scan, again);
    verdict_free(&scan->verdict);
    if (!is_read || scan->has_failed)
        return false;
    /* A verdict is written in its slice, and then copied into the reply. */
    scan->peak_bytes += scan->longest_findings_bytes;
    return upload_check_findings(scan->request, scan->findings, scan->entries);
}

void upload_scan_free(struct upload_scan *scan)
{
    upload_queue_free(&scan->queue);
}
