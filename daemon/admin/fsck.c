#include <stdio.h>

#include "admin/upkeep.h"

static int check(struct call *call, const struct store_options *options)
{
    struct check_report report = {.on_fault = print_fault};
    bool has_run = store_check(options, &report, &call->error);
    if (report.outdated)
        printf("This engine would change %llu of the verdicts; run `jinhuad reverify`.\n",
               (unsigned long long)report.outdated);
    if (report.faults) {
        if (!has_run)
            call_refuse(call);
        printf("The store is damaged. Faults found: %llu\n", (unsigned long long)report.faults);
        buffer_free(&report.ledger.verifier_key);
        return EXIT_NOT_PASSED;
    }
    struct buffer heading = {0};
    buffer_printf(&heading, "The store is sound.\n  games:  %llu", (unsigned long long)report.games);
    if (report.pruned)
        buffer_printf(&heading, "\n  pruned: %llu", (unsigned long long)report.pruned);
    if (report.erased)
        buffer_printf(&heading, "\n  erased: %llu", (unsigned long long)report.erased);
    int status = finish_with_ledger(call, has_run, heading.data, &report.ledger);
    buffer_free(&heading);
    return status;
}

static int run(struct call *call)
{
    return run_on_store(call, check);
}

const struct command fsck_command = {
    .name = "fsck",
    .summary = "check every row of a store or a backup",
    .description =
        "Recomputes the ledger's tree and every index, replays every game, and checks every certified table.\n"
        "It changes nothing, and the daemon may be running. The exit status is 1 if it finds a fault.",
    .example = "jinhuad fsck --data /var/lib/jinhua",
    .options = (const struct option_spec[]){STORE_OPTIONS, {0}},
    .run = run,
};
