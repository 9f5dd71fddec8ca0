#include <stdio.h>

#include "admin/upkeep.h"
#include "base/hex.h"

static void print_change(const struct record *record, const struct verdict *verdict, enum status before)
{
    printf("%s %s: was %s, is %s with points %lld and %lld\n", hex_of(verdict->digest, HASH_SIZE).text,
           printable(record->header.id).text, status_names[before], status_names[verdict->status],
           (long long)verdict->points[0], (long long)verdict->points[1]);
}

static void print_damage(const char *description)
{
    printf("skipped: %s\n", description);
}

static int reverify(struct call *call, const struct store_options *options)
{
    struct reverify_report report = {.on_change = print_change, .on_damage = print_damage};
    if (!store_reverify(options, &report, &call->error))
        return call_refuse(call);
    printf("Replayed with engine revision %d: %llu games, %llu changed\n", ENGINE_REVISION,
           (unsigned long long)(report.games - report.damaged - report.removed), (unsigned long long)report.changed);
    if (report.removed)
        printf("Not replayed, as they are pruned or erased: %llu games\n", (unsigned long long)report.removed);
    return report.damaged ? EXIT_NOT_PASSED : EXIT_PASSED;
}

static int run(struct call *call)
{
    return run_on_store(call, reverify);
}

const struct command reverify_command = {
    .name = "reverify",
    .summary = "replay every stored game, and append the verdicts that changed",
    .description =
        "Run it after an upgrade that corrects the engine. Earlier verdicts and certified tables stay as they\n"
        "are. With SQLite, stop the daemon first. The exit status is 1 if a damaged record was skipped.",
    .example = "jinhuad reverify --data /var/lib/jinhua",
    .options = (const struct option_spec[]){STORE_OPTIONS, {0}},
    .run = run,
};
