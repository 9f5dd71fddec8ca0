#include "record/frame.h"

static bool step_join(struct frame *frame, const struct move *move, enum record_form form, struct error *error)
{
    if (form != FORM_FULL)
        return form_refuses(form, "join", error);
    if (frame->joins == SEAT_COUNT)
        return fail(error, "both seats have joined already");
    if (move->act != ACT_JOIN || move->seat != frame->joins)
        return fail(error, "expected the join of seat %d", frame->joins);
    frame->joins++;
    return true;
}

bool frame_step(struct frame *frame, const struct move *move, enum record_form form, struct error *error)
{
    const char *act = act_table[move->act].name;
    if (frame->ended)
        return fail(error, "nothing may follow the end");
    if (move->act == ACT_JOIN || (form == FORM_FULL && frame->joins < SEAT_COUNT))
        return step_join(frame, move, form, error);
    if (act_is_ending(move->act))
        return true;
    bool between_hands = move->act == ACT_START || move->act == ACT_END;
    if (frame->in_hand && between_hands)
        return fail(error, "found %s, but hand %d has no settle", act, frame->hands);
    if (!frame->in_hand && !between_hands)
        return fail(error, "found %s between hands, where only start, dissolve, resign or end may stand", act);
    if (move->act == ACT_START && frame->hands == HANDS_MAX)
        return fail(error, "a game has at most %d hands", HANDS_MAX);
    frame->hands += move->act == ACT_START;
    frame->ended = move->act == ACT_END;
    frame->in_hand = move->act != ACT_SETTLE && !frame->ended;
    return true;
}
