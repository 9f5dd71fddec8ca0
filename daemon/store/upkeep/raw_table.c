#include "store/upkeep/raw_table.h"

int64_t raw_table_after(struct sql *sql, int64_t leaf)
{
    return sql_ask_integer(sql, "SELECT leaf FROM certified WHERE leaf > ?1 ORDER BY leaf LIMIT 1",
                           SQL_VALUES(sql_integer(leaf)), -1);
}

bool raw_table_read(struct sql *sql, int64_t leaf, struct raw_table *table)
{
    sql_send(sql, "SELECT id FROM certified WHERE leaf = ?1", SQL_VALUES(sql_integer(leaf)), sql_take_hash, table->id);
    for (int part = 0; part < PART_COUNT; part++)
        sql_send(sql, "SELECT bytes FROM table_parts WHERE leaf = ?1 AND part = ?2",
                 SQL_VALUES(sql_integer(leaf), sql_integer(part)), sql_take_bytes, &table->certified.parts[part]);
    return sql_wait(sql);
}
