/* The rules of scoring read literally, with no thought for speed: the real scorer's oracle. */
#ifndef JINHUA_TESTS_SLOW_SCORE_H
#define JINHUA_TESTS_SLOW_SCORE_H

#include "rules/score.h"

/* What one reading is worth, before the cap. */
int reading_doubles(const struct reading *reading, const struct win *win, const struct house_rules *rules);

/* The most that any reading is worth, or -1 if there is none. */
int doubles_by_brute_force(const struct win *win, const struct house_rules *rules);

#endif
