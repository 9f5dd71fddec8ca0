#include "certificate/layout.h"

#include "base/memory.h"
#include "certificate/v1/layout.h"
#include "certificate/v2/layout.h"

/* Oldest first. */
static const struct layout *const layouts[] = {
    &v1_layout,
    &v2_layout,
};

const struct layout *layout_latest(void)
{
    return layouts[COUNT_OF(layouts) - 1];
}

const struct layout *layout_take(struct span *rest, struct error *error)
{
    struct span line = {.text = ""};
    take_line(rest, &line);
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (span_is(line, layouts[i]->format))
            return layouts[i];
    error_set(error, "\"%s\" is not a certificate's format that this release knows",
              printable_bytes(line.text, line.length).text);
    return NULL;
}

bool layout_admits(const struct certificate *certificate, const struct table *table, struct error *error)
{
    return files_can_show(certificate->layout->words, table) ||
           fail(error, "the table rests on something that the format %s cannot show", certificate->layout->format);
}

void layout_write(struct outlet *out, enum table_format file, const struct table *table,
                  const struct certificate *certificate)
{
    const struct layout *layout = certificate->layout;
    if (file == TABLE_JSON)
        files_write_json(out, layout->words, table, false);
    else if (file == TABLE_CSV)
        files_write_csv(out, layout->words, table);
    else
        layout->write_html(out, table, certificate);
    if (out->drain)
        out->drain(out);
}
