/* What the files behind jinhua.h share. */
#ifndef JINHUA_LIBRARY_PUBLIC_H
#define JINHUA_LIBRARY_PUBLIC_H

#include "base/hex.h"
#include "jinhua.h"
#include "json/value.h"
#include "record/key.h"

struct jinhua_key {
    struct signer *signer;
    struct hex public_key;
};

/* Copies the error's text for the caller, who may not want it, and gives false. */
bool pass_error(const struct error *error, jinhua_error *out);

/* Parses a caller's JSON of at most `most` bytes. NULL text is an error. */
struct json_value *parse_caller_json(const char *text, size_t most, struct error *error);

/* Checks text that goes into a header, which must be given. */
bool check_setting(const char *name, const char *text, struct error *error);

#endif
