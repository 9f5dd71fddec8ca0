/* What `standings` and `certify` share: a table's options, and showing what the daemon answers. */
#ifndef JINHUA_TOOL_CLIENT_TABLE_OPTIONS_H
#define JINHUA_TOOL_CLIENT_TABLE_OPTIONS_H

#include "client/client.h"
#include "client/replies.h"

// clang-format off
#define ENCODING_OPTION {"encoding", "NAME", PHRASE("the CSV file's encoding, such as gb18030; by default UTF-8")}
#define SCOPE_OPTIONS \
    {"host", "KEY", PHRASE("count this host's games; required if the event has games from several"), .repeats = true}, \
    {"from", "TIME", PHRASE("only games started at this time or later")}, \
    {"to", "TIME", PHRASE("only games started before this time")}, \
    {"rules", "RULES", PHRASE("the event's house rules, as base=2,cap=5 or standard; by default the commonest"), \
     .repeats = true}, \
    {"roster", "FILE", PHRASE("the entrants: CSV with the columns account and key, or JSON")}, \
    ENCODING_OPTION, \
    {"rank-by", "KEYS", PHRASE("the order, such as won,head_to_head,points; by default points,won,hands_won")}, \
    {"timezone", "ZONE", PHRASE("of the times in table.html, such as Asia/Shanghai")}, \
    {"signed-by", "WHO", PHRASE("all: hold games that the players did not sign; host, the default: count them")}, \
    {"accept", "CODE", PHRASE("let games count that have this finding, such as aborted, or were resigned"), .repeats = true}
#define ROUND_OPTION {"round", "N", PHRASE("the table as it is after this round")}
// clang-format on

/* Appends the call's table options, as JSON. */
bool add_table_options(struct call *call, struct buffer *out);

/* POSTs the call's table options. On failure call->error says why; the caller frees reply->body either way. */
bool send_table_options(struct call *call, struct client *client, const char *target, struct client_reply *reply);

/* Held games, from their rows in a table's JSON. The event's rules may be NULL. */
void say_held_games(struct buffer *out, const struct wording *wording, const struct json_value *games,
                    const struct json_value *rules);

#endif
