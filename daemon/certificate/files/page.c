#include "certificate/files/page.h"

#include <string.h>

#include "base/hex.h"

static void put_text(struct page *page, const char *text)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    while (*text) {
        size_t plain = strcspn(text, special);
        buffer_add(page->out, text, plain);
        text += plain;
        if (*text)
            buffer_add_text(page->out, entities[strchr(special, *text++) - special]);
    }
}

void page_put_between(struct page *page, const char *opening, const char *text, const char *closing)
{
    buffer_add_text(page->out, opening);
    put_text(page, text);
    buffer_add_text(page->out, closing);
}

void page_put_phrase(struct page *page, const char *opening, const char *english, const char *closing)
{
    page_put_between(page, opening, translate(page->wording, english), closing);
}

void page_put_scratch(struct page *page, const char *opening, const char *closing)
{
    page_put_between(page, opening, buffer_text(&page->scratch), closing);
    buffer_clear(&page->scratch);
}

void page_put_number(struct page *page, int64_t number)
{
    buffer_printf(page->out, "<td class=\"n\">%lld</td>", (long long)number);
}

void page_end_row(struct page *page)
{
    buffer_add_text(page->out, "</tr>");
    outlet_end_line(page->outlet);
}

void page_put_fact(struct page *page, const char *english)
{
    page_put_phrase(page, "<dt>", english, "</dt>");
    page_put_scratch(page, "<dd>", "</dd>\n");
}

void page_put_hosts_fact(struct page *page, const char *english, const struct trust *hosts)
{
    for (size_t i = 0; i < hosts->count; i++)
        buffer_printf(&page->scratch, "%s%s", i ? " " : "", hex_of(hosts->keys[i], KEY_SIZE).text);
    if (hosts->count)
        page_put_fact(page, english);
}

void page_put_time_fact(struct page *page, const char *english, struct instant time)
{
    buffer_add_text(&page->scratch, instant_format(time).text);
    page_put_fact(page, english);
}
