/* The parts of the version's table.html. Those that say add to the page's scratch. */
#ifndef JINHUA_CERTIFICATE_V2_PAGE_H
#define JINHUA_CERTIFICATE_V2_PAGE_H

#include "certificate/files/page.h"
#include "certificate/v2/layout.h"

void v2_say_order(struct page *page, const struct table_options *options);
void v2_say_rules(struct page *page, const char *described);
void v2_say_time(struct page *page, const struct table_options *options, struct instant time);

void v2_put_facts(struct page *page, const struct table *table, const struct certificate *certificate);

/* Every directive and ruling, with those that were withdrawn or replaced. */
void v2_put_decisions(struct page *page, const struct table *table);

#endif
