#include "common/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/instant.h"

#define UPDATE_SECONDS 0.2

void progress_show(struct progress *progress, const struct wording *wording, uint64_t games)
{
    if (!progress->begun) {
        double now = monotonic_seconds();
        *progress = (struct progress){.begun = true,
                                      .wanted = isatty(STDERR_FILENO),
                                      .shown = false,
                                      .started = now,
                                      .next_update = now + UPDATE_SECONDS};
    }
    double now = progress->wanted ? monotonic_seconds() : 0;
    if (now < progress->next_update)
        return;
    progress_hide(progress);
    fprintf(stderr, translate(wording, "games: %llu (%.0f a second)"), (unsigned long long)games,
            (double)games / (now - progress->started));
    progress->shown = true;
    progress->next_update = now + UPDATE_SECONDS;
}

void progress_hide(struct progress *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
    progress->shown = false;
}
