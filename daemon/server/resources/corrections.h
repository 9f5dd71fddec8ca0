/* What a correction takes from the table that it corrects. */
#ifndef JINHUA_SERVER_RESOURCES_CORRECTIONS_H
#define JINHUA_SERVER_RESOURCES_CORRECTIONS_H

#include "server/request.h"
#include "standings/options.h"

/*
 * Reads a request's options. With `supersedes`, each that the object does not name is the earlier table's; null names
 * one without setting it. It has replied if it gives false.
 */
bool request_options_from(struct request *request, const struct json_value *given, struct table_options *options);

#endif
