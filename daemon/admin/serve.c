#include <stdio.h>

#include "admin/commands.h"
#include "server/server.h"
#include "server/settings.h"

static int check_config(struct call *call)
{
    struct settings *settings = settings_load(call, &call->error);
    if (!settings)
        return call_refuse(call);
    printf("The settings are good. Trusted hosts: %zu\n", settings->config.trust.count);
    settings_release(settings);
    return EXIT_PASSED;
}

static int run_serve(struct call *call)
{
    call->error.wording = NULL;
    if (call_has(call, "check-config"))
        return check_config(call);
    return server_run(call, &call->error) ? EXIT_PASSED : call_refuse(call);
}

const struct command serve_command = {
    .name = "serve",
    .summary = "take game records over HTTP, verify them, and serve the results",
    .description = "The first start makes DIR, with the store, daemon.key (the certifying key) and admin.token.\n"
                   "Each option but the first two is also a setting of the config file, as NAME = VALUE; so are\n"
                   "read-token and upload-token. SIGHUP reads the file and the TLS certificate again. SIGTERM\n"
                   "finishes the requests under way, and stops.",
    .example = "jinhuad --data /var/lib/jinhua --trust \"$HOST_KEY\"",
    .options = serve_options,
    .run = run_serve,
};
