/*
 * The syntax of the config file: lines of NAME = VALUE, of any length. A # or ; at the start of a line or after a space
 * begins a comment, a value may be in quotes, and [sections] mean nothing.
 *
 * inih is not used, since its line length and comment marks are fixed when it is built, except in Debian's version.
 */
#ifndef JINHUA_SERVER_CONFIG_FILE_H
#define JINHUA_SERVER_CONFIG_FILE_H

#include "base/error.h"

/* On failure it fills the same error that config_file_read was given, which adds the file and the line. */
typedef bool config_line_sink(void *context, const char *name, const char *value);

bool config_file_read(const char *path, config_line_sink *sink, void *context, struct error *error);

#endif
