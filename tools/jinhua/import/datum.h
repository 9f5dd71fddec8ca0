/* Values as databases export them. Each reader takes NULL for a missing value; errors say what is wrong, not where. */
#ifndef JINHUA_TOOL_IMPORT_DATUM_H
#define JINHUA_TOOL_IMPORT_DATUM_H

#include "base/instant.h"
#include "base/text.h"
#include "import/row_reader.h"
#include "import/tile_codes.h"

bool datum_expect(const struct datum *datum, enum json_type type, struct error *error);

/* In either case, since an enum may be exported as "DRAW". */
bool datum_is_word(const struct datum *datum, const char *word);

/* NULL if the object's member is absent or null. */
const struct datum *datum_member(const struct datum *object, const char *name);

/* 7, 7.0 or "7". */
bool datum_integer(const struct datum *datum, int64_t least, int64_t most, int64_t *value, struct error *error);

/* true, "true" or any spelling of 1, and their opposites. A missing value is false. */
bool datum_flag(const struct datum *datum, bool *flag, struct error *error);

/* Text that a record allows, or a whole number of any size, digit for digit. */
bool datum_text(const struct datum *datum, char text[TEXT_MAX + 1], struct error *error);

/* Drops control characters, and cuts what is too long between two characters. A missing nickname is empty. */
bool datum_nickname(const struct datum *datum, char name[TEXT_MAX + 1], struct error *error);

/* RFC 3339, or Unix seconds or milliseconds. */
bool datum_instant(const struct datum *datum, struct instant *instant, struct error *error);

bool datum_tile(const struct datum *datum, const struct tile_codes *codes, tile_t *tile, struct error *error);

#endif
