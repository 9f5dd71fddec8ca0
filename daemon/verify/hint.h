/* Most scoring errors are a house rule that the host applies but did not write into the record. */
#ifndef JINHUA_VERIFY_HINT_H
#define JINHUA_VERIFY_HINT_H

#include "verify/verdict.h"

/* Gives each wrong_points finding a rule that would explain it without upsetting the wins that were paid rightly. */
void hint_at_house_rules(const struct house_rules *rules, struct verdict *verdict);

#endif
