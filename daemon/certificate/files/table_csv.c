/* table.csv: the standings, for a spreadsheet. */
#include <csv.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "base/text.h"
#include "certificate/files/files.h"

/* Excel in Chinese also starts a formula at the full-width signs. */
static bool starts_formula(const char *text)
{
    static const char *const signs[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    text += strspn(text, " \"");
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return true;
    return false;
}

/* Where the list separator is a semicolon, Excel starts a new cell after each one, even within these quotes. */
void files_write_csv_text(struct buffer *out, const char *text)
{
    struct buffer safe = {0};
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == ';') && starts_formula(at))
            buffer_add_text(&safe, "'");
        buffer_add(&safe, at, 1);
    }
    size_t room = 2 * safe.length + 2;
    size_t length = csv_write(buffer_room(out, room), room, buffer_text(&safe), safe.length);
    buffer_resize(out, out->length + length);
    buffer_free(&safe);
}

static void write_text(struct buffer *out, const char *text)
{
    buffer_add_text(out, ",");
    files_write_csv_text(out, text);
}

static void end_row(struct outlet *out)
{
    buffer_add_text(&out->text, "\r");
    outlet_end_line(out);
}

void files_write_csv(struct outlet *out, const struct vocabulary *words, const struct table *table)
{
    struct buffer *text = &out->text;
    buffer_add_text(text, BYTE_ORDER_MARK "rank,account,name");
    for (const struct term *stat = words->statistics; stat->name; stat++)
        buffer_printf(text, ",%s", stat->name);
    buffer_add_text(text, table->host_signed ? ",keys,host_signed" : ",keys");
    bool has_adjustment = false;
    for (size_t i = 0; i < table->standing_count; i++)
        has_adjustment |= table->standings[i].adjustment != 0;
    buffer_add_text(text, has_adjustment ? ",adjustment" : "");
    end_row(out);
    for (size_t i = 0; i < table->standing_count; i++) {
        const struct standing *row = &table->standings[i];
        if (row->rank == NO_RANK)
            buffer_add_text(text, "disqualified");
        else
            buffer_printf(text, "%lld", (long long)row->rank);
        write_text(text, row->player.account);
        write_text(text, row->player.name);
        for (const struct term *stat = words->statistics; stat->name; stat++)
            buffer_printf(text, ",%lld", (long long)row->stats[stat->value]);
        buffer_add_text(text, ",");
        for (size_t key = 0; key < row->key_count; key++)
            buffer_printf(text, "%s%s", key ? " " : "", hex_of(row->keys[key], KEY_SIZE).text);
        if (table->host_signed)
            buffer_printf(text, ",%lld", (long long)row->host_signed);
        if (has_adjustment)
            buffer_printf(text, ",%lld", (long long)row->adjustment);
        end_row(out);
    }
}
