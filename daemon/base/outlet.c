#include "base/outlet.h"

enum { DRAIN_SIZE = 512 << 10 };

void outlet_end_line(struct outlet *out)
{
    buffer_add_text(&out->text, "\n");
    if (out->drain && out->text.length >= DRAIN_SIZE)
        out->drain(out);
}
