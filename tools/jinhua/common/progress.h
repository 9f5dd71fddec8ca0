/* A line of progress on standard error, if that is a terminal. Zero is a line that is not yet shown. */
#ifndef JINHUA_TOOL_COMMON_PROGRESS_H
#define JINHUA_TOOL_COMMON_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/wording.h"

struct progress {
    bool begun, wanted, shown;
    double started, next_update;
};

/* Redraws the line a few times a second; a quick job shows none. */
void progress_show(struct progress *progress, const struct wording *wording, uint64_t games);

/* Call before writing anything else to the terminal. */
void progress_hide(struct progress *progress);

#endif
