#include "render/ending.h"

#include "words/vocabulary.h"

void json_put_ending(struct json_writer *json, enum ending ending)
{
    if (ending)
        json_put_text(json, "ending", ending_names[ending]);
    if (ending_resigner(ending) != SEAT_NONE)
        json_put_integer(json, "resigned_by", ending_resigner(ending));
}

void say_ending(struct buffer *out, const struct wording *wording, const struct header *header, enum ending ending)
{
    if (!ending)
        return;
    buffer_add_text(out, "    ");
    if (ending == ENDING_DISSOLVED)
        say(out, wording, "Both players agreed to dissolve the game.");
    else
        say(out, wording, "%s resigned.", party_title(wording, header, ending_resigner(ending)).text);
    if (header->form != FORM_FULL)
        say(out, wording, " No player signed for that; it is the host's word.");
    buffer_add_text(out, "\n");
}
