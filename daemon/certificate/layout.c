#include "certificate/layout.h"

#include "base/memory.h"
#include "certificate/v1/layout.h"

/* Oldest first. */
static const struct layout *const layouts[] = {
    &v1_layout,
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
    return certificate->layout->can_show(table) ||
           fail(error, "the table rests on something that the format %s cannot show", certificate->layout->format);
}

void layout_write(struct outlet *out, enum table_format file, const struct table *table,
                  const struct certificate *certificate)
{
    certificate->layout->write[file](out, table, certificate);
    if (out->drain)
        out->drain(out);
}
