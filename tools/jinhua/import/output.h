/* Signs and prints records in their order, on a thread of its own, since that is as much work as reading them. */
#ifndef JINHUA_TOOL_IMPORT_OUTPUT_H
#define JINHUA_TOOL_IMPORT_OUTPUT_H

#include "record/record.h"

struct output;

/* With no signer, the records stay transcripts. */
struct output *output_new(const struct signer *host);

/* Takes the transcript, and leaves a used record in its place. False once standard output has failed. */
bool output_add(struct output *output, struct record *transcript);

/* Prints what is left, and frees the output. */
void output_finish(struct output *output);

#endif
