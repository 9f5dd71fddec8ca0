/* The parts of version 1's layout, as certificate/layout.h describes them. */
#ifndef JINHUA_CERTIFICATE_V1_FILES_H
#define JINHUA_CERTIFICATE_V1_FILES_H

#include "certificate/layout.h"

void v1_write_json(struct outlet *out, const struct table *table, const struct certificate *certificate);
void v1_write_csv(struct outlet *out, const struct table *table, const struct certificate *certificate);
void v1_write_html(struct outlet *out, const struct table *table, const struct certificate *certificate);

void v1_read_standings(struct span table_json, standing_visitor *visit, void *context);

/* The options as a certificate has them. table.json has only those that change the table. */
void v1_put_all_options(struct json_writer *json, const struct table_options *options);
void v1_put_table_options(struct json_writer *json, const struct table_options *options);
bool v1_read_options(const struct json_value *object, struct table_options *options, struct error *error);

/* The member `rules`, from the text of rules_describe. */
void v1_put_rules(struct json_writer *json, const char *described);

#endif
