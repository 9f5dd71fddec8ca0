/* Most scoring errors are a house rule that the host applies but did not write into the record. */
#ifndef JINHUA_VERIFY_HINT_H
#define JINHUA_VERIFY_HINT_H

#include "verify/verdict.h"

/* Gives a wrong_points finding the rule that explains it and upsets no rightly paid win, if only one rule does. */
void hint_at_house_rules(const struct house_rules *rules, struct verdict *verdict);

#endif
