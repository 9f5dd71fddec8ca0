/* jinhua.h: the version, verifying, scoring and keys. */
#include "library/public.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "live/common.h"
#include "render/score_request.h"
#include "render/verdict.h"
#include "words/language.h"

enum { SCORE_REQUEST_MAX = 64 << 10 };

bool pass_error(const struct error *error, jinhua_error *out)
{
    if (out)
        snprintf(out->message, sizeof out->message, "%s", error->text);
    return false;
}

struct json_value *parse_caller_json(const char *text, size_t most, struct error *error)
{
    size_t length = text ? strnlen(text, most + 1) : 0;
    if (length <= most)
        return json_parse(text ? text : "", length, error);
    error_set(error, "the message is longer than the limit of %d bytes", (int)most);
    return NULL;
}

bool check_setting(const char *name, const char *text, struct error *error)
{
    if (!text)
        return fail(error, "the settings have no %s", name);
    return text_check(text, strlen(text), error) || fail_at(error, "%s", name);
}

const char *jinhua_version(void)
{
    return JINHUA_VERSION;
}

void jinhua_free(char *text)
{
    free(text);
}

int64_t jinhua_now(void)
{
    return instant_milliseconds(instant_now());
}

struct verification {
    const struct wording *wording;
    struct trust trust;
    struct verdict verdict;
    struct buffer out;
    bool has_failure;
};

static bool add_verdict(void *context, const struct read_item *item)
{
    struct verification *job = context;
    struct json_writer json = json_begin(&job->out);
    if (item->record) {
        verify_record(item->record, &job->trust, &job->verdict);
        json_put_verdict(&json, NULL, item->record, &job->verdict, job->wording);
    } else {
        json_put_malformed(&json, NULL, item, job->wording);
    }
    json_finish(&json);
    buffer_add_text(&job->out, "\n");
    job->has_failure |= !item->record || job->verdict.status != STATUS_VERIFIED;
    return true;
}

char *jinhua_verify(const void *bytes, size_t length, const char *trusted, const char *lang, bool *verified,
                    jinhua_error *error)
{
    struct verification job = {.wording = wording_find(lang)};
    struct read_job reading = {.sink = add_verdict,
                               .context = &job,
                               .limits = {.unpacked_bytes = 256 << 20, .record_bytes = 16 << 20, .records = 10000}};
    struct error cause = {.wording = job.wording};
    struct source *source = source_new();
    source_open_memory(source, bytes, length);
    bool is_read = (!trusted || trust_add_text(&job.trust, trusted, &cause)) &&
                   records_read(source, &reading, &cause) != READ_TOO_LARGE;
    source_free(source);
    trust_free(&job.trust);
    verdict_free(&job.verdict);
    if (verified)
        *verified = is_read && job.out.length && !job.has_failure;
    if (is_read)
        return buffer_take(&job.out);
    buffer_free(&job.out);
    pass_error(&cause, error);
    return NULL;
}

char *jinhua_score(const char *asked, const char *lang, jinhua_error *error)
{
    struct error cause = {.wording = wording_find(lang)};
    struct json_value *ask = parse_caller_json(asked, SCORE_REQUEST_MAX, &cause);
    struct score_request request;
    bool is_read = ask && score_request_from_json(ask, &request, &cause);
    json_free(ask);
    if (!is_read) {
        pass_error(&cause, error);
        return NULL;
    }
    struct buffer out = {0};
    struct json_writer json = json_begin(&out);
    json_put_answer(&json, NULL, &request, true);
    json_finish(&json);
    return buffer_take(&out);
}

static jinhua_key *key_of(struct signer *signer)
{
    jinhua_key *key = allocate(1, sizeof *key);
    *key = (jinhua_key){signer, hex_of(signer_key(signer), KEY_SIZE)};
    return key;
}

jinhua_key *jinhua_key_generate(void)
{
    return key_of(signer_generate());
}

jinhua_key *jinhua_key_load(const char *path, const char *lang, jinhua_error *error)
{
    struct error cause = {.wording = wording_find(lang)};
    struct signer *signer = signer_load(path, &cause);
    if (signer)
        return key_of(signer);
    pass_error(&cause, error);
    return NULL;
}

bool jinhua_key_save(const jinhua_key *key, const char *path, const char *lang, jinhua_error *error)
{
    struct error cause = {.wording = wording_find(lang)};
    return signer_save(key->signer, path, &cause) || pass_error(&cause, error);
}

const char *jinhua_key_public(const jinhua_key *key)
{
    return key->public_key.text;
}

void jinhua_key_free(jinhua_key *key)
{
    if (key)
        signer_free(key->signer);
    free(key);
}
