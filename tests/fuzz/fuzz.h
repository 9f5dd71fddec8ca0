/* What every harness defines, and what they share. */
#ifndef JINHUA_TESTS_FUZZ_H
#define JINHUA_TESTS_FUZZ_H

#include <stdlib.h>

#include "../unit/support.h"
#include "simulate/simulation.h"

/* Tries one input, and aborts if an invariant breaks. */
void fuzz_one(const char *data, size_t size);

/* Gives each starting input to add_seed. It runs inside a Check test. */
void fuzz_seeds(void);
void add_seed(const void *data, size_t size);
void add_text_seeds(const char *const *texts, size_t count);

#define INVARIANT(condition) ((condition) ? (void)0 : invariant_broken(#condition, __FILE__, __LINE__))
_Noreturn void invariant_broken(const char *condition, const char *file, int line);

/* A language that depends on the input alone, so that every translation's conversions get their turn. */
const struct wording *wording_for(size_t size);

/* A reason is never empty, and is safe to print. */
void require_reason(const char *text);
void require_json(const struct buffer *text);
bool same_text(const struct buffer *a, const struct buffer *b);

/* A short simulated game, for the caller to free. With the number vary its faults, and whether it is a transcript. */
void sample_game(int number, struct record *record);

/* Each requires that the record comes back the same, with the same digest. */
void require_survives_writing(const struct record *record);
void require_survives_packing(const struct record *record);

/* Verifies the record, and puts the verdict into words and into JSON. The caller frees the verdict. */
void verify_and_render(const struct record *record, const struct wording *wording, struct verdict *verdict);

#endif
