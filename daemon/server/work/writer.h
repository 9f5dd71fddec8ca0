/* The one thread that writes to the store. Whatever is waiting goes into one transaction, with one sync. */
#ifndef JINHUA_SERVER_WORK_WRITER_H
#define JINHUA_SERVER_WORK_WRITER_H

#include "server/work/exchange.h"

struct write_job {
    struct store_write *write;
    void (*done)(struct exchange *exchange); /* runs on the writer thread, once the write has its status */
    struct exchange *exchange;
};

struct writer *writer_start(struct store *store);

/* Call it when no exchange is left. */
void writer_stop(struct writer *writer);

/* With `more_is_coming`, the job may wait a few milliseconds to share its transaction. */
void writer_add(struct writer *writer, struct write_job job, bool more_is_coming);

#endif
