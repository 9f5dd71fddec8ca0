#include "standings/rank_keys.h"

#include "base/text.h"
#include "ledger/lines.h"

const char *const rank_key_names[RANK_KEY_COUNT] = {
    [RANK_POINTS] = "points",
    [RANK_WON] = "won",
    [RANK_HANDS_WON] = "hands_won",
    [RANK_HEAD_TO_HEAD] = "head_to_head",
    [RANK_SELF_DRAWS] = "self_draws",
    [RANK_BEST_DOUBLES] = "best_doubles",
    [RANK_LOST] = "lost",
    [RANK_DEALT_IN] = "dealt_in",
    [RANK_TIMEOUTS] = "timeouts",
};

bool rank_order_add(struct rank_order *order, const char *name, size_t length, struct error *error)
{
    struct span word = {.text = name, .length = length};
    int key = span_is(word, "head-to-head") ? RANK_HEAD_TO_HEAD : span_find(word, rank_key_names, RANK_KEY_COUNT);
    if (key < 0)
        return fail(error, "expected one of %s, found \"%s\"",
                    "points, won, hands_won, head_to_head, self_draws, best_doubles, lost, dealt_in, timeouts",
                    printable_bytes(name, length).text);
    for (int i = 0; i < order->count; i++)
        if ((int)order->keys[i] == key)
            return fail(error, "%s is listed twice", rank_key_names[key]);
    order->keys[order->count++] = key;
    return true;
}

struct rank_order rank_order_in_force(const struct rank_order *order)
{
    return order->count ? *order : (struct rank_order){.keys = {RANK_POINTS, RANK_WON, RANK_HANDS_WON}, .count = 3};
}
