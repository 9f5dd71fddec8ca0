#include "ledger/leaf_lines.h"

void write_line(struct buffer *out, const char *name, const char *value)
{
    buffer_add_text(out, name);
    buffer_add_text(out, " ");
    buffer_add_text(out, value);
    buffer_add_text(out, "\n");
}

void write_opening(struct buffer *out, const char *format, struct instant time)
{
    buffer_printf(out, "%s\ntime %s\n", format, instant_format(time).text);
}

void write_signing_off(struct buffer *out, const char *token, const char *referee, const char *reason)
{
    if (token)
        write_line(out, "token", token);
    write_line(out, "referee", referee);
    write_line(out, "reason", reason);
}

bool read_text(struct reading_leaf *in, const char *name, const char **text)
{
    struct span value;
    if (!take_field(&in->rest, name, &value, in->error))
        return false;
    if (!reason_check(value.text, value.length, in->error))
        return bad_field(name, in->error);
    ((char *)value.text)[value.length] = '\0';
    *text = value.text;
    return true;
}

bool read_choice(struct reading_leaf *in, const char *name, const char *const *names, int count, int *choice)
{
    struct span value;
    if (!take_field(&in->rest, name, &value, in->error))
        return false;
    *choice = span_find(value, names, count);
    return *choice >= 0 || bad_field(name, in->error);
}

bool read_token(struct reading_leaf *in, const char **token)
{
    return is_next(in, "token ") ? read_text(in, "token", token) : true;
}

bool read_signing_off(struct reading_leaf *in, const char **referee, const char **reason)
{
    return read_text(in, "referee", referee) && read_text(in, "reason", reason) && take_end(in->rest, in->error);
}

bool is_next(const struct reading_leaf *in, const char *prefix)
{
    struct span ahead = in->rest;
    return take_prefix(&ahead, prefix);
}

void write_round(struct buffer *out, int round)
{
    if (round)
        buffer_printf(out, "round %d\n", round);
}

bool read_round(struct reading_leaf *in, int *round)
{
    uint64_t number = NO_ROUND;
    if (!is_next(in, "round "))
        return true;
    if (!take_count(&in->rest, "round", &number, in->error))
        return false;
    *round = (int)number;
    return (number >= 1 && number <= ROUND_MAX) || bad_field("round", in->error);
}
