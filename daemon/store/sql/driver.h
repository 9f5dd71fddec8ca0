/* What a database must supply to stand behind sql.h. Each function reports its failure with sql_fail. */
#ifndef JINHUA_STORE_SQL_DRIVER_H
#define JINHUA_STORE_SQL_DRIVER_H

#include "store/sql/sql.h"

struct sql_driver {
    /* Connects if need be, and starts a transaction. */
    void (*begin)(struct sql *sql, enum sql_access access);

    /* Gives the driver's handle for a statement, or NULL. */
    void *(*prepare)(struct sql *sql, const char *statement, struct sql_values arguments);
    void (*forget)(void *prepared);
    void (*send)(struct sql *sql, void *prepared, struct sql_values arguments, sql_visit visit, void *context);

    /* NULL if `send` leaves nothing to wait for. */
    void (*wait)(struct sql *sql);

    /* Ends a failed transaction, and leaves the connection fit for `begin`. */
    void (*abandon)(struct sql *sql);
    void (*disconnect)(struct sql *sql);

    /* Called when a transaction has ended, in either way. May be NULL. */
    void (*end)(struct sql *sql);

    /* As sql_catch_up and sql_sweep. NULL if that is left to the database's own upkeep. */
    void (*catch_up)(struct sql *sql);
    void (*sweep)(struct sql *sql);

    /* Sends what makes the commit of a new transaction wait for the standbys. NULL if there can be none. */
    void (*begin_replicated)(struct sql *sql);

    const char *count_tables; /* with the name ?1 */
    const char *find_damage;  /* gives a row of text for each fault; may be NULL */
};

struct sql_prepared {
    const char *statement;
    void *handle;
};

/* The first member of a driver's own struct. */
struct sql {
    const struct sql_driver *driver;
    char *address;
    enum sql_access access;
    bool expects_quick_answers;
    enum store_status status;
    struct error error;
    struct sql_prepared *prepared;
    size_t prepared_count, prepared_capacity;
};

/* For a driver that is losing its connection. */
void sql_forget_statements(struct sql *sql);

#endif
