/* The pages, and the files that they load. Every page is the same few lines; its script asks the API for the rest. */
#include <stdio.h>
#include <string.h>

#include "base/hex.h"
#include "server/compress.h"
#include "server/resources.h"
#include "store/read.h"
#include "web/assets.h"

/* On a poor connection, the script may never come. */
static const char until_script_runs[] = "<main><p>正在加载… Loading… <a href=\"\">重试 Try again</a></p></main>\n";

/* `root` leads from the page to the top of the site, so that it also works under a proxy's prefix. */
static void reply_page(struct request *request, enum http_status status, const char *root)
{
    struct buffer head = {0};
    struct buffer page = {0};
    buffer_printf(&head,
                  "<meta name=\"access\" content=\"%s\">\n<link rel=\"icon\" href=\"%sassets/icon.svg\">\n"
                  "<link rel=\"stylesheet\" href=\"%sassets/style.css\">\n"
                  "<script type=\"module\" src=\"%sassets/site.js\"></script>\n",
                  request->config->is_public ? "public" : "token", root, root, root);
    assets_add_page(&page, NULL, buffer_text(&head), until_script_runs);
    buffer_free(&head);
    reply_header(request, "Content-Security-Policy",
                 PAGE_POLICY "; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
                             "frame-ancestors 'none'");
    reply(request, status, TYPE_HTML, &page);
}

void get_home_page(struct request *request)
{
    reply_page(request, HTTP_200_OK, "");
}

/* A wrong link still gets the page, which says so in the reader's language. */
void get_game_page(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    struct stored_game game = {0};
    enum store_status found = STORE_NOT_FOUND;
    if (hex_parse(request->argument, strlen(request->argument), digest, sizeof digest))
        found = store_game(request->reader, digest, &game, &request->error);
    enum http_status status = found == STORE_ERASED ? HTTP_410_GONE : HTTP_200_OK;
    stored_game_free(&game);
    bool ends_in_slash = request->path[strlen(request->path) - 1] == '/';
    reply_page(request, found == STORE_NOT_FOUND ? HTTP_404_NOT_FOUND : status, ends_in_slash ? "../../" : "../");
}

/* Appends the asset and returns its type, or NULL if there is none of that name. */
static const char *add_asset(struct buffer *out, const char *name, const struct wording *wording)
{
    if (strcmp(name, "site.js") == 0) {
        assets_add_script(out, SCRIPT_SITE);
        return "text/javascript; charset=utf-8";
    }
    if (strcmp(name, "style.css") == 0) {
        buffer_add_text(out, asset_style);
        return "text/css; charset=utf-8";
    }
    if (strcmp(name, "icon.svg") == 0) {
        buffer_add_text(out, asset_icon);
        return "image/svg+xml";
    }
    if (strcmp(name, "words.json") == 0) {
        struct json_writer json = json_begin(out);
        json_put_words(&json, NULL, wording);
        json_finish(&json);
        return TYPE_JSON;
    }
    return NULL;
}

/* A browser asks again each time, so that it never runs an older release's script against this API. */
void get_asset(struct request *request)
{
    struct buffer body = {0};
    const char *type = add_asset(&body, request->argument, request->wording);
    if (!type) {
        reply_problem(request, HTTP_404_NOT_FOUND, "there is no asset of that name");
        return;
    }
    uint8_t hash[HASH_SIZE];
    char tag[2 * HASH_SIZE + sizeof "W/\"\""];
    sha256(body.data, body.length, hash);
    snprintf(tag, sizeof tag, "W/\"%.*s\"", 2 * HASH_SIZE, hex_of(hash, sizeof hash).text);
    reply_header(request, "ETag", tag);
    reply_header(request, "Cache-Control", "no-cache");
    const char *known = request_header(request, "If-None-Match");
    if (known && strstr(known, tag)) {
        buffer_clear(&body);
        reply(request, HTTP_304_NOT_MODIFIED, type, &body);
    } else {
        reply_compressed(request, type, &body);
    }
}
