/* Finds results in a referee's files: the rows of CSV sheets, and the computed points of transcripts. */
#ifndef JINHUA_TOOL_ATTEST_READING_H
#define JINHUA_TOOL_ATTEST_READING_H

#include "attest/collection.h"
#include "cli/command.h"
#include "sheets/results.h"

/*
 * Reads each of the call's operands once. `accept` is the set of findings that a transcript may have. Every fault is
 * printed as it is found, so that one run shows them all. Returns the exit status so far.
 */
int collect_results(struct call *call, const struct results_style *style, uint32_t accept,
                    struct collection *collection);

#endif
