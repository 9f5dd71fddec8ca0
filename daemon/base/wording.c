#include "base/wording.h"

#include <string.h>

const char *translate(const struct wording *wording, const char *english)
{
    if (!wording || wording->language == LANGUAGE_ENGLISH)
        return english;
    for (size_t i = 0; i < wording->phrase_count; i++) {
        const char *const *text = wording->phrases[i].text;
        if (text[LANGUAGE_ENGLISH][0] == english[0] && strcmp(text[LANGUAGE_ENGLISH], english) == 0)
            return text[wording->language];
    }
    return english;
}

void say(struct buffer *out, const struct wording *wording, const char *english, ...)
{
    va_list arguments;
    va_start(arguments, english);
    buffer_vprintf(out, translate(wording, english), arguments);
    va_end(arguments);
}
