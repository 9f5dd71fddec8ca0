/* The files in which pruned games are put away. */
#ifndef JINHUA_RECORD_RECORDS_FILE_H
#define JINHUA_RECORD_RECORDS_FILE_H

#include "base/error.h"

/* Writes lines of records durably, as a .jsonl.zst file in the folder. */
bool records_file_save(const char *folder, const struct buffer *lines, struct error *error);

#endif
