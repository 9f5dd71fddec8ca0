#include "store/removal/marker.h"

#include "store/damage.h"

struct sql_value marker_of(enum store_status removal)
{
    const char *text = removal == STORE_PRUNED ? "pruned" : "erased";
    return sql_blob(text, strlen(text));
}

static bool is_marker(struct sql_value bytes, enum store_status removal)
{
    struct sql_value marker = marker_of(removal);
    return bytes.length == marker.length && memcmp(bytes.bytes, marker.bytes, marker.length) == 0;
}

enum store_status removal_of(struct sql_value bytes)
{
    if (is_marker(bytes, STORE_PRUNED))
        return STORE_PRUNED;
    return is_marker(bytes, STORE_ERASED) ? STORE_ERASED : STORE_OK;
}

/* SQLite merges pages that a deletion leaves nearly empty. After an update, each would keep its few bytes for ever. */
void remove_record(struct sql *sql, int64_t game, enum store_status removal)
{
    struct sql_value marker = marker_of(removal);
    sql_send(sql, "DELETE FROM records WHERE game = ?1 AND packed <> ?2",
             SQL_VALUES(sql_integer(game), marker_of(STORE_ERASED)), NULL, NULL);
    sql_send(sql, "INSERT INTO records (game, packed, checksum) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING",
             SQL_VALUES(sql_integer(game), marker, sql_integer(checksum_of_record(game, marker))), NULL, NULL);
}
