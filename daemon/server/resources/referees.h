/* Whose word an entry is, and what only referees may read of it. */
#ifndef JINHUA_SERVER_RESOURCES_REFEREES_H
#define JINHUA_SERVER_RESOURCES_REFEREES_H

#include "server/request.h"
#include "store/annex.h"

/* Under a referee's token, gives an entry that name as its `referee`. It is 422 if the entry names somebody else. */
bool request_sign_off(struct request *request, struct json_value *entry);

/* What the ledger calls the request's token, or NULL unless it is a referee's. */
const char *request_token_id(const struct request *request);

/* Adds a private note to the write that enters its ruling. */
void write_note(struct store_write *write, const struct ruling *ruling, const char *note);

#endif
