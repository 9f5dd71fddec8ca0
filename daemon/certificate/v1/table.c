#include "certificate/v1/table.h"

enum { DRAIN_SIZE = 512 << 10 };

void outlet_end_line(struct outlet *out)
{
    buffer_add_text(&out->text, "\n");
    if (out->drain && out->text.length >= DRAIN_SIZE)
        out->drain(out);
}

void table_render(struct outlet *out, enum table_format file, const struct table *table,
                  const struct certificate *certificate)
{
    if (file == TABLE_JSON)
        table_write_json(out, table, false);
    else if (file == TABLE_CSV)
        table_write_csv(out, table);
    else
        table_write_html(out, table, certificate);
    if (out->drain)
        out->drain(out);
}
