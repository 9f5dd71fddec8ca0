#include "server/resources/table_rows.h"

#include <stdio.h>
#include <string.h>

#include "certificate/layout.h"
#include "store/tables.h"

bool walk_is_in(const struct table_walk *walk, const char *section)
{
    return strcmp(walk->section, section) == 0;
}

/* After the opening line, one that starts with a quotation mark names a section, and one with a brace is a row. */
static void walk_line(struct table_walk *walk, struct span line)
{
    bool is_row = *walk->section && *line.text == '{';
    if (*line.text == '"')
        snprintf(walk->section, sizeof walk->section, "%.*s", (int)strcspn(line.text + 1, "\""), line.text + 1);
    if (is_row && line.text[line.length - 1] == ',')
        line.length--;
    walk->visit(walk, line, is_row);
}

static bool walk_bytes(void *context, const void *bytes, size_t length)
{
    struct table_walk *walk = context;
    buffer_add(&walk->pending, bytes, length);
    struct span rest = {.text = walk->pending.data, .length = walk->pending.length};
    for (struct span line; take_line(&rest, &line);)
        walk_line(walk, line);
    buffer_drop_front(&walk->pending, walk->pending.length - rest.length);
    return true;
}

static void walk_piece(struct outlet *outlet)
{
    walk_bytes(outlet->context, outlet->text.data, outlet->text.length);
    buffer_clear(&outlet->text);
}

bool request_walk_table(struct request *request, const struct table_source *source, struct table_walk *walk)
{
    struct outlet outlet = {.drain = walk_piece, .context = walk};
    enum store_status status = STORE_OK;
    if (source->live) {
        files_write_json(&outlet, layout_latest()->words, source->live, false);
        walk_piece(&outlet);
    } else {
        status =
            store_table_part(request->reader, source->id, PART_FILES + TABLE_JSON, &outlet.text, NULL, &request->error);
        if (status == STORE_OK && !part_unpack(&outlet.text, walk_bytes, walk, &request->error))
            status = STORE_DAMAGED;
    }
    buffer_free(&outlet.text);
    buffer_free(&walk->pending);
    return request_check_store(request, status);
}
