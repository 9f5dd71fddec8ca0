#include "server/survey.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"
#include "verify/replay.h"

enum { KEPT_BYTES_MAX = 6 << 20 };

/* A log can be made to have a finding at every entry, and a finding's words take ten times an entry's. */
enum { FINDINGS_FREE = 10000, ENTRIES_FOR_A_FINDING = 16, FINDINGS_MAX = 65536 };

/* About what each adds to the reply, receipt included. */
enum { BYTES_FOR_ITEM = 512, BYTES_FOR_VERDICT = 2560, BYTES_FOR_ENTRY = 2, BYTES_FOR_FINDING = 256 };

bool survey_will_judge(const struct survey *survey, const struct record *record)
{
    const struct header *header = &record->header;
    return !survey->trust || (!header->is_transcript && trust_has(survey->trust, header->parties[PARTY_HOST].key));
}

static bool check_findings(struct survey *survey)
{
    size_t most = MIN(FINDINGS_FREE + survey->entries / ENTRIES_FOR_A_FINDING, FINDINGS_MAX);
    return survey->findings <= most ||
           reply_problem(survey->request, HTTP_413_TOO_LARGE,
                         "the records have more than %zu findings; send fewer at a time", most);
}

bool survey_count_findings(struct survey *survey, size_t findings)
{
    if (survey->is_large)
        return true;
    survey->findings += findings;
    return check_findings(survey);
}

/* A large upload is stored part by part, so its findings must be known beforehand. A replay alone costs little. */
static void foresee_findings(struct survey *survey, const struct record *record)
{
    if (!record || !survey_will_judge(survey, record))
        return;
    struct replay replay;
    replay_begin(&replay, record);
    while (replay_step(&replay))
        survey->findings += (size_t)replay.finding_count;
}

void survey_free(struct survey *survey)
{
    for (size_t i = 0; survey->kept && i < survey->count; i++) {
        struct read_item *item = &survey->kept[i];
        if (item->record)
            record_free(item->record);
        free(item->record);
        free((char *)item->problem);
        free((char *)item->id);
    }
    free(survey->kept);
    survey->kept = NULL;
    survey->kept_bytes = 0;
}

static void keep(struct survey *survey, const struct read_item *item)
{
    survey->kept = grow(survey->kept, &survey->kept_capacity, survey->count + 1, sizeof *item);
    struct read_item *copy = &survey->kept[survey->count];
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
    struct survey *survey = context;
    const struct record *record = item->record;
    size_t size = record ? sizeof *record + record->entry_count * sizeof *record->entries : BYTES_FOR_ITEM;
    if (!survey->is_large && survey->kept_bytes + size > KEPT_BYTES_MAX) {
        for (size_t i = 0; i < survey->count; i++)
            foresee_findings(survey, survey->kept[i].record);
        survey_free(survey);
        survey->is_large = true;
    }
    if (survey->is_large) {
        foresee_findings(survey, record);
    } else {
        keep(survey, item);
        survey->kept_bytes += size;
    }
    survey->count++;
    survey->reply_bytes += BYTES_FOR_ITEM;
    if (record && survey_will_judge(survey, record)) {
        survey->entries += record->entry_count;
        survey->reply_bytes += BYTES_FOR_VERDICT + BYTES_FOR_ENTRY * record->entry_count;
    }
    return true;
}

bool survey_read(struct survey *survey)
{
    struct request *request = survey->request;
    if (!request_records(request, take_item, survey) || !check_findings(survey))
        return false;
    if (!survey->is_large)
        request_drop_body(request);
    return request_hold(request, survey->kept_bytes + survey->reply_bytes + BYTES_FOR_FINDING * survey->findings);
}

bool survey_visit(struct survey *survey, read_sink sink, void *context)
{
    if (survey->is_large)
        return request_records(survey->request, sink, context);
    size_t next = 0;
    while (next < survey->count && sink(context, &survey->kept[next]))
        next++;
    return true;
}
