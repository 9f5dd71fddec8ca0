#include "admin/upkeep.h"

#include <signal.h>
#include <stdio.h>

#include "base/base64.h"

int run_on_store(struct call *call, int (*work)(struct call *call, const struct store_options *options))
{
    /* A file size limit is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    call->error.wording = NULL;
    struct config config;
    int status = config_load(call, &config, &call->error)
                     ? work(call, &(struct store_options){.folder = config.data, .database = config.database})
                     : call_refuse(call);
    config_free(&config);
    return status;
}

void print_fault(const char *description)
{
    printf("fault: %s\n", description);
}

int finish_with_ledger(struct call *call, bool is_done, const char *heading, struct ledger_report *report)
{
    if (is_done) {
        struct buffer text = {0};
        buffer_printf(&text, "%s\n  key:    %s\n  leaves: %llu\n  root:   ", heading,
                      buffer_text(&report->verifier_key), (unsigned long long)report->size);
        base64_add(&text, report->root, HASH_SIZE);
        buffer_add_text(&text, "\n");
        print_and_free(&text);
    }
    buffer_free(&report->verifier_key);
    return is_done ? EXIT_PASSED : call_refuse(call);
}
