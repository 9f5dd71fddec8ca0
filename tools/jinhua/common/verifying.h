/* Verifying every record in a command's operands, on many threads, as `verify` and `audit` do. */
#ifndef JINHUA_TOOL_COMMON_VERIFYING_H
#define JINHUA_TOOL_COMMON_VERIFYING_H

#include "common/inputs.h"
#include "common/progress.h"
#include "verify/pipeline.h"

/* It is the context of the job's functions, so a command makes it the first member of its own state. */
struct verifying {
    struct call *call;
    struct path_list paths;
    struct progress progress;
    bool some_unreadable; /* each has been reported */
};

/* The job has only its `examine` and `deliver`. False if --jobs or --trust is wrong, and call->error says why. */
bool verify_operands(struct verifying *verifying, struct pipeline_job job);

#endif
