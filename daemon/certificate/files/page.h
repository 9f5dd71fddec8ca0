/* The pieces that each version builds its table.html from. Only `opening` and `closing` are markup. */
#ifndef JINHUA_CERTIFICATE_FILES_PAGE_H
#define JINHUA_CERTIFICATE_FILES_PAGE_H

#include "base/outlet.h"
#include "certificate/files/vocabulary.h"

struct page {
    struct outlet *outlet;
    struct buffer *out;
    const struct vocabulary *words;
    const struct wording *wording;
    struct buffer scratch; /* text on its way to page_put_scratch */
};

void page_put_between(struct page *page, const char *opening, const char *text, const char *closing);
void page_put_phrase(struct page *page, const char *opening, const char *english, const char *closing);
void page_put_scratch(struct page *page, const char *opening, const char *closing);
void page_put_number(struct page *page, int64_t number);
void page_end_row(struct page *page);

/* A term and its definition. The value of the first is in the scratch. */
void page_put_fact(struct page *page, const char *english);
void page_put_hosts_fact(struct page *page, const char *english, const struct trust *hosts);
void page_put_time_fact(struct page *page, const char *english, struct instant time);

#endif
