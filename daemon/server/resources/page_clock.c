#include "server/resources/page_clock.h"

#include "sheets/timezone.h"

struct period {
    int64_t first, last;
};

static void widen(struct period *period, struct instant time)
{
    if (time.seconds < period->first)
        period->first = time.seconds;
    if (time.seconds > period->last)
        period->last = time.seconds;
}

/* The time of certifying is left out, so that a table does not change as it waits to be certified. */
static struct period period_of(const struct table *table)
{
    struct period period = {.first = INT64_MAX, .last = INT64_MIN};
    if (table->game_count) {
        widen(&period, table->games[0].label->started_at);
        widen(&period, table->games[table->game_count - 1].label->started_at);
    }
    for (size_t i = 0; i < table->ruling_count; i++)
        widen(&period, table->rulings[i]->ruling.time);
    for (size_t i = 0; i < table->directives.count; i++) {
        const struct directive *directive = &table->directives.items[i].entry->directive;
        widen(&period, directive->time);
        if (directive->kind == DIRECTIVE_ROUND) {
            widen(&period, directive->from);
            widen(&period, directive->to);
        }
    }
    if (period.first > period.last)
        widen(&period, instant_now());
    return period;
}

static int offset_in_whole_minutes(const char *zone, int64_t instant)
{
    return timezone_offset(zone, instant) / 60 * 60;
}

void page_clock_set(struct table_options *options, const struct table *table)
{
    const char *zone = options->timezone;
    struct zone_clock *clock = &options->clock;
    *clock = (struct zone_clock){0};
    options->has_utc_offset = *zone != '\0';
    if (!*zone)
        return;
    struct period period = period_of(table);
    clock->first_offset = offset_in_whole_minutes(zone, period.first);
    for (int64_t at = timezone_next_change(zone, period.first, period.last);
         at <= period.last && clock->change_count < CLOCK_CHANGES_MAX;
         at = timezone_next_change(zone, at, period.last)) {
        int offset = offset_in_whole_minutes(zone, at);
        if (offset != clock_offset_at(clock, at))
            clock->changes[clock->change_count++] = (struct clock_change){.at = at, .offset = offset};
    }
}
