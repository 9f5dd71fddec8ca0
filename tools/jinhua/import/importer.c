#include "import/importer.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "import/assembly.h"
#include "import/map_check.h"

struct importer {
    struct import_job job;
    struct error *error;
    enum import_status status;
    struct scratch *scratch;
    bool is_map_checked, holds_to_the_end;
    const char *path;

    /* The game whose rows are being read, if the sighting has a number. */
    struct sighting sighting;
    struct row_place last_place;
    bool is_before_gap; /* its last row is followed by something that could not be read */
    struct assembly assembly;

    struct map_sample sample;
    struct row row;
    struct record record;
};

struct importer *importer_new(const struct import_job *job, struct error *error)
{
    struct scratch *scratch = scratch_new(error);
    if (!scratch)
        return NULL;
    struct importer *importer = allocate(1, sizeof *importer);
    importer->job = *job;
    importer->error = error;
    importer->scratch = scratch;
    return importer;
}

void importer_free(struct importer *importer)
{
    scratch_free(importer->scratch);
    record_free(&importer->record);
    free(importer);
}

static void require(struct importer *importer, bool has_succeeded)
{
    if (!has_succeeded)
        importer->status = IMPORT_FAILED;
}

static void report(const struct importer *importer, struct row_place place, struct error *problem)
{
    error_prefix(problem, "%s, line %llu", printable(place.path).text, (unsigned long long)place.line);
    importer->job.take_problem(importer->job.context, problem);
}

static void refuse_game(struct importer *importer, struct row_place place, struct error *problem)
{
    error_prefix(problem, "game %s", printable(importer->assembly.id).text);
    report(importer, place, problem);
    importer->sighting.is_bad = true;
    require(importer, scratch_mark_bad(importer->scratch, importer->sighting.number, importer->error));
}

static bool give(void *context, struct record *record)
{
    struct importer *importer = context;
    if (!importer->job.take_game(importer->job.context, record))
        importer->status = IMPORT_STOPPED;
    return importer->status == IMPORT_OK;
}

static void release(struct importer *importer)
{
    if (importer->status == IMPORT_OK)
        require(importer, scratch_release(importer->scratch, give, importer, importer->error));
}

static void check_map(struct importer *importer)
{
    require(importer, map_check(&importer->sample, importer->job.codes, importer->error));
    importer->is_map_checked = true;
}

static bool assemble(struct importer *importer, struct error *problem)
{
    if (importer->is_before_gap && !assembly_knows_its_end(&importer->assembly))
        return fail(problem, "hands: it is not given, and what follows cannot be read, so a hand may be missing");
    return assembly_finish(&importer->assembly, importer->job.rules, &importer->record, problem);
}

static void end_game(struct importer *importer)
{
    if (!importer->sighting.number || importer->sighting.is_bad)
        return;
    struct error problem = {.wording = importer->error->wording};
    if (!assemble(importer, &problem)) {
        refuse_game(importer, importer->last_place, &problem);
        return;
    }
    bool is_surely_whole = assembly_knows_its_end(&importer->assembly);
    uint32_t sighting = is_surely_whole ? NO_SIGHTING : importer->sighting.number;
    importer->holds_to_the_end |= !is_surely_whole;
    if (importer->is_map_checked && !importer->holds_to_the_end)
        give(importer, &importer->record);
    else
        require(importer, scratch_hold(importer->scratch, &importer->record, sighting, importer->error));
}

static void begin_game(struct importer *importer, const char *id, struct row_place place)
{
    struct sighting *sighting = &importer->sighting;
    assembly_begin(&importer->assembly, id);
    require(importer, scratch_sight(importer->scratch, id, place, sighting, importer->error));
    if (importer->status != IMPORT_OK || sighting->is_new)
        return;
    struct error problem = {.wording = importer->error->wording};
    error_set(&problem, "its rows are not adjacent, or are repeated: it began in %s, line %llu; sort by game and hand",
              printable(sighting->place.path).text, (unsigned long long)sighting->place.line);
    refuse_game(importer, place, &problem);
}

static void add_row(struct importer *importer, const struct raw_row *raw, struct error *problem)
{
    struct row *row = &importer->row;
    struct play_outline outline;
    row->place = importer->last_place;
    if (!row_read(raw, importer->job.codes, row, problem) || !play_check(&row->play, &outline, problem) ||
        !assembly_add(&importer->assembly, row, &outline, problem)) {
        refuse_game(importer, row->place, problem);
        return;
    }
    if (importer->is_map_checked || !map_sample_add(&importer->sample, row, &outline))
        return;
    check_map(importer);
    if (!importer->holds_to_the_end)
        release(importer);
}

static bool take_row(void *context, const struct raw_row *raw)
{
    struct importer *importer = context;
    struct row_place place = {.path = importer->path, .line = raw->line};
    struct error problem = {.wording = importer->error->wording};
    char id[TEXT_MAX + 1];
    if (!row_read_id(raw, id, &problem)) {
        if (raw->problem)
            error_set(&problem, "%s", raw->problem);
        report(importer, place, &problem);
        importer_note_gap(importer);
        return true;
    }
    bool is_new_game = strcmp(id, importer->assembly.id) != 0;
    if (is_new_game)
        end_game(importer);
    if (is_new_game && importer->status == IMPORT_OK)
        begin_game(importer, id, place);
    importer->last_place = place;
    importer->is_before_gap = false;
    if (importer->status == IMPORT_OK && !importer->sighting.is_bad)
        add_row(importer, raw, &problem);
    return importer->status == IMPORT_OK;
}

void importer_note_gap(struct importer *importer)
{
    importer->is_before_gap = true;
}

enum import_status importer_read(struct importer *importer, struct source *source, const char *path)
{
    struct error error = {.wording = importer->error->wording};
    importer->path = path;
    if (rows_read(source, take_row, importer, &error) || importer->status != IMPORT_OK)
        return importer->status;
    *importer->error = error;
    return IMPORT_UNREADABLE;
}

enum import_status importer_finish(struct importer *importer)
{
    end_game(importer);
    if (importer->status == IMPORT_OK && !importer->is_map_checked)
        check_map(importer);
    release(importer);
    return importer->status;
}
