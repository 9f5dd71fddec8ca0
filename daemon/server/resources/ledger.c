/* The ledger itself: its key, its head, and proofs. */
#include "ledger/consistency.h"
#include "server/resources.h"

static void reply_text(struct request *request, enum store_status status, struct buffer *body)
{
    if (request_check_store(request, status))
        reply(request, HTTP_200_OK, TYPE_TEXT, body);
    buffer_free(body);
}

void get_key(struct request *request)
{
    struct buffer body = {0};
    verifier_write(&body, store_ledger_name(request->store), signer_key(store_signer(request->store)));
    buffer_add_text(&body, "\n");
    reply(request, HTTP_200_OK, TYPE_TEXT, &body);
}

void get_checkpoint(struct request *request)
{
    struct buffer body = {0};
    reply_text(request, store_checkpoint(request->reader, NULL, &body, &request->error), &body);
}

void get_receipt(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    struct buffer body = {0};
    if (request_digest(request, digest))
        reply_text(request, store_receipt(request->reader, digest, &body, &request->error), &body);
}

static bool read_sizes(struct request *request, uint64_t size, int64_t *from, int64_t *to)
{
    struct error *error = &request->error;
    *to = (int64_t)size;
    bool valid = (query_value(&request->query, "from") || fail(error, "from is required: the size of a checkpoint")) &&
                 query_integer(&request->query, "to", 0, *to, to, error) &&
                 query_integer(&request->query, "from", 0, *to, from, error);
    return valid || reply_error(request, HTTP_400_BAD_REQUEST);
}

void get_consistency(struct request *request)
{
    static const char *const parameters[] = {"from", "to", NULL};
    struct checkpoint head;
    int64_t from = 0;
    int64_t to = 0;
    if (!request_allow(request, parameters) ||
        !request_check_store(request, store_checkpoint(request->reader, &head, NULL, &request->error)) ||
        !read_sizes(request, head.size, &from, &to))
        return;
    struct buffer body = {0};
    struct merkle *tree = store_tree(request->reader, (uint64_t)to);
    bool is_proved = consistency_prove(&body, tree, (uint64_t)from, &request->error);
    if (request_check_store(request, is_proved ? STORE_OK : store_last_status(request->reader)))
        reply(request, HTTP_200_OK, TYPE_JSON, &body);
    buffer_free(&body);
    merkle_free(tree);
}
