/* Live standings as JSON, in the shape of the latest table.json. Nothing is signed here, so the words may change. */
#ifndef JINHUA_STANDINGS_TABLE_JSON_H
#define JINHUA_STANDINGS_TABLE_JSON_H

#include "base/outlet.h"
#include "standings/table.h"

/* With `only_held`, it lists just the held games and no history. */
void table_write_json(struct outlet *out, const struct table *table, bool only_held);

void json_put_table_game(struct json_writer *json, const struct table_game *game);

#endif
