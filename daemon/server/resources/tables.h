/* What the resources for certified tables lend to those that publish them. */
#ifndef JINHUA_SERVER_RESOURCES_TABLES_H
#define JINHUA_SERVER_RESOURCES_TABLES_H

#include "certificate/certificate.h"
#include "server/request.h"

/* Replaces what `note` holds. The caller frees the certificate either way. */
enum store_status load_certificate(struct request *request, const uint8_t id[HASH_SIZE], struct buffer *note,
                                   struct certificate *certificate);

/* Replies with one zip file of all that `jinhua certify` saves. */
void reply_table_files(struct request *request, const uint8_t id[HASH_SIZE]);

#endif
