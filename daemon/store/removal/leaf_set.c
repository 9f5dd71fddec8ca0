#include "store/removal/leaf_set.h"

#include <stdlib.h>

#include "base/memory.h"
#include "certificate/certified.h"
#include "ledger/lines.h"
#include "standings/table.h"
#include "store/damage.h"
#include "store/removal/marker.h"

void leaf_set_add(struct leaf_set *set, uint64_t index)
{
    set->items = grow(set->items, &set->capacity, set->count + 1, sizeof index);
    set->items[set->count++] = index;
    set->is_sorted = false;
}

/* Puts the set in order, and gives the place that the index has or would have in it. */
static size_t place_of(struct leaf_set *set, uint64_t index)
{
    if (!set->is_sorted)
        leaves_sort(set->items, set->count);
    set->is_sorted = true;
    size_t place = 0;
    for (size_t end = set->count; place < end;) {
        size_t middle = place + (end - place) / 2;
        if (set->items[middle] < index)
            place = middle + 1;
        else
            end = middle;
    }
    return place;
}

bool leaf_set_has(struct leaf_set *set, uint64_t index)
{
    size_t place = place_of(set, index);
    return place < set->count && set->items[place] == index;
}

bool leaf_set_add_new(struct leaf_set *set, uint64_t index)
{
    if (leaf_set_has(set, index))
        return false;
    size_t place = place_of(set, index);
    set->items = grow(set->items, &set->capacity, set->count + 1, sizeof index);
    memmove(set->items + place + 1, set->items + place, (set->count - place) * sizeof index);
    set->items[place] = index;
    set->count++;
    return true;
}

void leaf_set_free(struct leaf_set *set)
{
    free(set->items);
    *set = (struct leaf_set){0};
}

void leaf_set_take(void *set, struct sql_values row)
{
    leaf_set_add(set, (uint64_t)row_integer(&row));
}

void leaf_set_add_table(struct leaf_set *set, struct sql *sql, int64_t table)
{
    struct buffer part = {0};
    struct buffer contents = {0};
    sql_send(sql, "SELECT bytes FROM table_parts WHERE leaf = ?1 AND part = ?2",
             SQL_VALUES(sql_integer(table), sql_integer(PART_CONTENTS)), sql_take_bytes, &part);
    bool stands = sql_wait(sql) && removal_of(sql_blob(part.data, part.length)) == STORE_OK;
    if (stands && !part_unpack_whole(&part, &contents, &(struct error){0}))
        damage_found(sql, "the contents of the table at leaf %lld are damaged", (long long)table);
    uint64_t index;
    for (struct span rest = {.text = buffer_text(&contents), .length = contents.length}, line; take_line(&rest, &line);)
        if (span_count(line, &index))
            leaf_set_add(set, index);
    buffer_free(&contents);
    buffer_free(&part);
}
