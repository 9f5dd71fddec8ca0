/* The database's tables, their versions, and the one row that says which ledger they hold. */
#ifndef JINHUA_STORE_SCHEMA_H
#define JINHUA_STORE_SCHEMA_H

#include "base/instant.h"
#include "ledger/note.h"
#include "store/sql/sql.h"

enum { SCHEMA_VERSION = 2 };

/* Stored as these numbers. Only a live store is served or appended to, so one name never has two histories. */
enum ledger_state { LEDGER_LIVE = 0, LEDGER_ARRIVING = 1, LEDGER_BACKUP = 2, LEDGER_RETIRED = 3 };

struct ledger_row {
    int64_t version; /* 0 for an empty database */
    enum ledger_state state;
    char name[LEDGER_NAME_MAX + 1];
    uint8_t key[KEY_SIZE];
    uint64_t size;
};

/* ledger_row_find takes an empty database too. Both wait, and fail the transaction on a newer schema. */
bool ledger_row_find(struct sql *sql, struct ledger_row *ledger);
bool ledger_row_read(struct sql *sql, struct ledger_row *ledger);
void ledger_row_write(struct sql *sql, const struct ledger_row *ledger);

/* Why a store is not live, and what the operator can do; NULL if it is. The second fails the transaction with that. */
const char *ledger_refusal(const struct ledger_row *ledger);
bool ledger_require_live(struct sql *sql, const struct ledger_row *ledger);

/* A name that no other ledger has had. */
void ledger_choose_name(struct ledger_row *ledger);

/* Brings the tables from the row's version to `version`, and writes the row. */
void schema_upgrade(struct sql *sql, struct ledger_row *ledger, int64_t version);

/* Statements on whole rows. Those of a derived table follow from the leaves. */
struct schema_table {
    const char *name;
    bool is_derived;
    size_t column_count;
    const char *select, *insert, *remove, *clear;
};

/* A version's tables but for `ledger`. The list ends with {0}. */
const struct schema_table *schema_tables(int64_t version);

/* The table that holds the same rows as a current one in that version, or NULL if the upgrade builds it anew. */
const struct schema_table *schema_table_as_of(int64_t version, const struct schema_table *current);

/* Times of receipt are stored in milliseconds. */
static inline struct instant instant_from_milliseconds(int64_t milliseconds)
{
    return (struct instant){.seconds = milliseconds / 1000, .nanoseconds = (int32_t)(milliseconds % 1000) * 1000000};
}

#endif
