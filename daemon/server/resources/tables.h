/* What the resources for certified tables lend to those that publish them. */
#ifndef JINHUA_SERVER_RESOURCES_TABLES_H
#define JINHUA_SERVER_RESOURCES_TABLES_H

#include "certificate/certificate.h"
#include "server/request.h"
#include "store/read.h"

/* The caller frees it either way. */
enum store_status load_certificate(struct request *request, const uint8_t id[HASH_SIZE],
                                   struct certificate *certificate);

/* Newest first: an event's, or all if it is NULL. */
enum store_status load_table_ids(struct request *request, const char *event, struct digests *ids);

/* Replies with one zip file of all that `jinhua certify` saves. */
void reply_table_files(struct request *request, const uint8_t id[HASH_SIZE]);

#endif
