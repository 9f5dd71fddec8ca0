#include "common/verifying.h"

enum { JOBS_MAX = 1024 };

static bool open_path(void *context, size_t input, struct source *source, struct error *error)
{
    return source_open_file(source, ((struct verifying *)context)->paths.paths[input], error);
}

static void report_unreadable(void *context, size_t input, const struct error *error)
{
    (void)input;
    struct verifying *verifying = context;
    progress_hide(&verifying->progress);
    verifying->call->error = *error;
    verifying->some_unreadable = true;
    call_refuse(verifying->call);
}

bool verify_operands(struct verifying *verifying, struct pipeline_job job)
{
    struct call *call = verifying->call;
    struct trust trust = {0};
    int64_t jobs = 0;
    if (!call_integer(call, "jobs", 1, JOBS_MAX, &jobs) || !call_trust(call, &trust))
        return false;
    paths_from_operands(call, &verifying->paths);
    pipeline_run(&(struct pipeline_job){.input_count = verifying->paths.count,
                                        .threads = (int)jobs,
                                        .trust = &trust,
                                        .wording = call->wording,
                                        .context = verifying,
                                        .open = open_path,
                                        .examine = job.examine,
                                        .deliver = job.deliver,
                                        .unreadable = report_unreadable});
    progress_hide(&verifying->progress);
    path_list_free(&verifying->paths);
    trust_free(&trust);
    return true;
}
