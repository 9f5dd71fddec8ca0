#include "web/report.h"

#include <string.h>

#include "base/base64.h"
#include "render/steps.h"
#include "render/verdict.h"
#include "web/assets.h"
#include "words/language.h"

static void put_stored(struct json_writer *json, const struct json_value *stored)
{
    const struct json_value *conflicts = json_member(stored, "conflicts");
    const struct json_value *rulings = json_member(stored, "rulings");
    if (!conflicts || !rulings)
        return;
    json_open_object(json, "stored");
    json_put_value(json, "conflicts", conflicts);
    if (json_member(stored, "other_conflicts"))
        json_put_value(json, "other_conflicts", json_member(stored, "other_conflicts"));
    json_put_value(json, "rulings", rulings);
    json_close_object(json);
}

static void write_data(struct buffer *out, const struct report *report)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_open_object(&json, "languages");
    for (const struct wording *wording = wordings; wording < wordings + LANGUAGE_COUNT; wording++) {
        json_open_object(&json, wording->tag);
        json_put_words(&json, "words", wording);
        json_put_verdict(&json, "verdict", report->record, report->verdict, wording);
        json_close_object(&json);
    }
    json_close_object(&json);
    json_open_object(&json, "replay");
    json_put_replay_members(&json, report->record, report->verdict);
    json_close_object(&json);
    put_stored(&json, report->stored);
    json_close_object(&json);
    json_finish(&json);
}

/* JSON has "<" only within strings, where it can be escaped; then no name can end the element. */
static void add_data_element(struct buffer *out, const struct report *report)
{
    struct buffer data = {0};
    write_data(&data, report);
    buffer_add_text(out, "<script type=\"application/json\" id=\"report\">");
    const char *rest = buffer_text(&data);
    for (const char *sign; (sign = strchr(rest, '<')); rest = sign + 1) {
        buffer_add(out, rest, (size_t)(sign - rest));
        buffer_add_text(out, "\\u003c");
    }
    buffer_add_text(out, rest);
    buffer_add_text(out, "</script>\n");
    buffer_free(&data);
}

static void allow_only(struct buffer *policy, const char *directive, const char *content)
{
    uint8_t hash[HASH_SIZE];
    sha256(content, strlen(content), hash);
    buffer_printf(policy, "; %s 'sha256-", directive);
    base64_add(policy, hash, sizeof hash);
    buffer_add_text(policy, "'");
}

void report_write(struct buffer *out, const struct report *report)
{
    struct buffer script = {0};
    struct buffer head = {0};
    struct buffer body = {0};
    assets_add_script(&script, SCRIPT_REPORT);

    buffer_add_text(&head, "<meta http-equiv=\"Content-Security-Policy\" content=\"" PAGE_POLICY "; img-src data:");
    allow_only(&head, "script-src", buffer_text(&script));
    allow_only(&head, "style-src", asset_style);
    buffer_add_text(&head, "\">\n<link rel=\"icon\" href=\"data:image/svg+xml;base64,");
    base64_add(&head, asset_icon, strlen(asset_icon));
    buffer_printf(&head, "\">\n<style>%s</style>\n", asset_style);

    add_data_element(&body, report);
    buffer_printf(&body, "<script type=\"module\">%s</script>\n", buffer_text(&script));
    assets_add_page(out, report->language, buffer_text(&head), buffer_text(&body));
    buffer_free(&script);
    buffer_free(&head);
    buffer_free(&body);
}
