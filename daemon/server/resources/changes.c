/* The ledger as a feed. An entry is made only from the ledger up to it, so only an erasure changes it. */
#include <string.h>
#include <sys/param.h>

#include "audit/settlement.h"
#include "ledger/entry_json.h"
#include "ledger/lines.h"
#include "server/resources.h"
#include "store/history.h"

enum { PAGE_STANDARD = 100, PAGE_MOST = 1000, WAIT_SECONDS_MOST = 300 };

struct feed {
    struct request *request;
    struct json_writer json;
    uint64_t number; /* of the entry at hand: the ledger's size once it had that leaf */
    struct past_game game, rival;
};

/* Every leaf opens with a line such as "jinhua-ruling/2", so a new kind needs nothing here. */
static void put_kind(struct json_writer *json, const char *text)
{
    const char *kind = text + strlen("jinhua-");
    json_put_bytes(json, "kind", kind, strcspn(kind, "/"));
}

/* The value of the leaf's first line with this name, if it has one. */
static void put_line(struct json_writer *json, const char *text, const char *name)
{
    struct span rest = {.text = text, .length = strlen(text)};
    for (struct span line; take_line(&rest, &line);) {
        if (take_prefix(&line, name) && take_prefix(&line, " ")) {
            json_put_bytes(json, name, line.text, line.length);
            return;
        }
    }
}

static void put_outcome(struct json_writer *json, const struct past_game *game)
{
    const struct summary *summary = game->summary;
    struct settlement settlement = settlement_of(summary->findings, summary->points, game->standing);
    json_put_hex(json, "digest", summary->digest, HASH_SIZE);
    json_put_hex(json, "host", summary->host, KEY_SIZE);
    json_open_array(json, "accounts");
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        json_put_text(json, NULL, summary->players[seat].account);
    json_close_array(json);
    json_put_text(json, "status", status_names[summary->status]);
    json_put_text(json, "signed_by", signed_by_names[summary->signed_by]);
    json_put_bool(json, "in_conflict", game->standing.is_in_conflict);
    json_put_bool(json, "ruled", settlement.is_ruled);
    if (summary->erased_seats)
        json_put_text(json, "paid", NULL);
    else
        json_put_pair(json, "paid", game->paid);
    json_put_pair(json, "due", summary->points);
    if (settlement.counts)
        json_put_pair(json, "final", settlement.due);
    else
        json_put_text(json, "final", NULL);
}

static bool look_up(struct feed *feed, const uint8_t *digest, struct past_game *game)
{
    struct request *request = feed->request;
    return request_check_store(request, store_past_game(request->reader, digest, feed->number, game, &request->error));
}

/* A ruling can displace a rival's, or give it back its force. Then the rival's points change with this entry too. */
static bool put_game(struct feed *feed, const uint8_t *digest)
{
    if (!look_up(feed, digest, &feed->game))
        return false;
    put_outcome(&feed->json, &feed->game);
    json_open_array(&feed->json, "rivals");
    for (size_t i = 0; i < feed->game.rivals.count; i++) {
        if (!look_up(feed, feed->game.rivals.items[i], &feed->rival))
            return false;
        json_open_object(&feed->json, NULL);
        put_outcome(&feed->json, &feed->rival);
        json_close_object(&feed->json);
    }
    json_close_array(&feed->json);
    return true;
}

static bool put_particulars(struct feed *feed, const char *text)
{
    struct leaf leaf;
    if (!leaf_parse(text, strlen(text), &leaf, &(struct error){0}))
        return true;
    if (leaf.kind == LEAF_VERDICT)
        return put_game(feed, leaf.verdict.digest);
    if (leaf.kind == LEAF_RULING)
        return put_game(feed, leaf.ruling.digest);
    if (leaf.kind == LEAF_RESULT) {
        json_open_object(&feed->json, "result");
        json_put_result_members(&feed->json, &leaf.result);
        json_close_object(&feed->json);
    }
    return true;
}

static bool put_changes(struct feed *feed, const struct buffer *texts)
{
    struct json_writer *json = &feed->json;
    for (size_t at = 0; at < texts->length; at += strlen(texts->data + at) + 1) {
        const char *text = texts->data + at;
        feed->number++;
        json_open_object(json, NULL);
        json_put_integer(json, "number", (int64_t)feed->number);
        put_kind(json, text + stand_in_offset(text, strlen(text)));
        put_line(json, text, "time");
        put_line(json, text, "event");
        put_line(json, text, "id");
        if (!put_particulars(feed, text))
            return false;
        json_put_text(json, "leaf", text);
        json_close_object(json);
    }
    return true;
}

static void reply_changes(struct request *request, uint64_t after, uint64_t end, const struct buffer *texts)
{
    struct buffer body = {0};
    struct feed feed = {.request = request, .json = json_begin(&body), .number = after};
    json_open_object(&feed.json, NULL);
    json_open_array(&feed.json, "changes");
    if (put_changes(&feed, texts)) {
        json_close_array(&feed.json);
        json_put_integer(&feed.json, "next", (int64_t)end);
        json_close_object(&feed.json);
        buffer_add_text(&body, "\n");
        reply(request, HTTP_200_OK, TYPE_JSON, &body);
    }
    json_finish(&feed.json);
    past_game_free(&feed.game);
    past_game_free(&feed.rival);
    buffer_free(&body);
}

struct feed_query {
    int64_t after, limit, wait;
};

static bool read_query(struct request *request, struct feed_query *asked)
{
    static const char *const parameters[] = {"after", "limit", "wait", NULL};
    const struct query *query = &request->query;
    struct error *error = &request->error;
    *asked = (struct feed_query){.limit = PAGE_STANDARD};
    bool is_valid = query_check(query, parameters, error) &&
                    query_integer(query, "after", 0, INT64_MAX, &asked->after, error) &&
                    query_integer(query, "limit", 1, INT32_MAX, &asked->limit, error) &&
                    query_integer(query, "wait", 0, INT32_MAX, &asked->wait, error);
    return is_valid ? true : reply_error(request, HTTP_400_BAD_REQUEST);
}

/* The feed stops at the signed head, so it gives no leaf that a failover could take back. */
void get_changes(struct request *request)
{
    struct feed_query asked;
    struct checkpoint head;
    if (!read_query(request, &asked))
        return;
    if (!request_check_store(request, store_checkpoint(request->reader, &head, NULL, &request->error)))
        return;
    uint64_t after = (uint64_t)asked.after;
    if (after > head.size) {
        reply_problem(
            request, HTTP_400_BAD_REQUEST,
            "after: the ledger has only %llu entries, so %llu is from another ledger or from before a restore",
            (unsigned long long)head.size, (unsigned long long)after);
        return;
    }
    if (after == head.size && request_wait(request, head.size, (double)MIN(asked.wait, WAIT_SECONDS_MOST)))
        return;
    uint64_t end = MIN(head.size, after + (uint64_t)MIN(asked.limit, PAGE_MOST));
    struct buffer texts = {0};
    if (request_check_store(request, store_leaves(request->reader, after, end, &texts, &request->error)))
        reply_changes(request, after, end, &texts);
    buffer_free(&texts);
}
