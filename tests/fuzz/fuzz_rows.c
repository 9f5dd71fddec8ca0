/* A server's rows, and tile maps. Whatever is imported must be a well-formed, complete record. */
#include <string.h>

#include "fuzz.h"
#include "import/importer.h"

static bool take_game(void *wording, struct record *record)
{
    struct verdict verdict = {0};
    require_survives_writing(record);
    verify_and_render(record, wording, &verdict);
    INVARIANT(verdict.status == STATUS_CONSISTENT || verdict.status == STATUS_FLAGGED);
    /* Import writes these entries itself, so a finding at one would be its own misreading. */
    for (size_t i = 0; i < verdict.finding_count; i++) {
        enum act act = verdict.findings[i].move.act;
        INVARIANT(act != ACT_END && act != ACT_DISSOLVE);
    }
    verdict_free(&verdict);
    return true;
}

static void take_problem(void *wording, const struct error *problem)
{
    (void)wording;
    require_reason(problem->text);
}

void fuzz_one(const char *data, size_t size)
{
    struct error error = {.wording = wording_for(size)};
    struct tile_codes codes;
    if (!tile_codes_parse(&codes, data, size, &error))
        require_reason(error.text);
    tile_codes_standard(&codes);
    struct house_rules rules;
    house_rules_init(&rules);
    struct import_job job = {.codes = &codes,
                             .rules = &rules,
                             .take_game = take_game,
                             .take_problem = take_problem,
                             .context = (void *)error.wording};
    struct importer *importer = importer_new(&job, &error);
    struct source *source = source_new();
    source_open_memory(source, data, size);
    if (importer_read(importer, source, "rows") != IMPORT_OK || importer_finish(importer) != IMPORT_OK)
        require_reason(error.text);
    source_free(source);
    importer_free(importer);
}

#define PLAYERS "\"players\":[{\"account\":7,\"name\":\"小美\\n\"},{\"account\":\"8\"}]"
#define DEALS                                                                                                         \
    "\"dealer\":0,\"wild\":\"9s\",\"deals\":[[\"1m\",\"2m\",\"3m\",\"4m\",\"5m\",\"6m\",\"7p\",\"8p\",\"9p\",\"2s\"," \
    "\"3s\",\"4s\",\"9s\"],[\"1p\",\"1p\",\"1p\",\"2p\",\"3p\",\"5z\",\"7s\",\"8s\",\"1z\",\"1z\",\"2z\",\"3z\",\"4z\"]]"

void fuzz_seeds(void)
{
    static const char *const texts[] = {
        "{\"37\":\"5z\",\"东\":\"1z\"}",
        "{\"game\":1,\"hand\":1,\"hands\":2,\"started\":1803902400,\"event\":\"周赛\"," PLAYERS "," DEALS
        ",\"moves\":[[0,\"draw\",\"5z\"],[0,\"win\",\"5z\"]],\"points\":[32,-32]}\n"
        "{\"game\":1,\"hand\":2,\"started\":\"1803902400500\"," PLAYERS "," DEALS
        ",\"moves\":[],\"points\":\"[0,0]\",\"dissolved\":1}\n",
        "\xef\xbb\xbf[{\"game\":\"a\",\"hand\":\"1\",\"started\":\"2027-03-01T20:00:00+08:00\"," PLAYERS "," DEALS
        ",\"moves\":[[0,\"draw\",\"1p\"],[0,\"timeout\",\"1p\"],[1,\"kong\",\"1p\"],[1,\"draw\",\"4m\"],"
        "[1,\"discard\",\"4m\"],[0,\"chow\",\"4m\",\"5m\",\"6m\"],[0,\"discard\",\"1m\"],[1,\"pass\"]],"
        "\"points\":[0,0],\"room\":{\"x\":[null]}},\r\n{\"game\":2,\"moves\":[[\n{\"game\":3}]",
    };
    add_text_seeds(texts, COUNT_OF(texts));
}
