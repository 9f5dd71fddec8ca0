#include "words/language.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/embed.h"
#include "base/memory.h"

EMBED_CATALOGUE(simplified_catalogue, "daemon/words/zh-Hans");
EMBED_CATALOGUE(traditional_catalogue, "daemon/words/zh-Hant");

const struct wording wordings[LANGUAGE_COUNT] = {
    [LANGUAGE_ENGLISH] = {.language = LANGUAGE_ENGLISH, .tag = "en"},
    [LANGUAGE_SIMPLIFIED] = {.language = LANGUAGE_SIMPLIFIED, .tag = "zh-Hans", .catalogue = simplified_catalogue},
    [LANGUAGE_TRADITIONAL] = {.language = LANGUAGE_TRADITIONAL, .tag = "zh-Hant", .catalogue = traditional_catalogue},
};

static bool starts_with_subtag(const char *name, const char *subtag)
{
    size_t length = strlen(subtag);
    return strncasecmp(name, subtag, length) == 0 && strchr("-_.@;, ", name[length]);
}

static bool is_traditional(const char *rest)
{
    static const char *const subtags[] = {"Hant", "TW", "HK", "MO"};
    if (*rest != '-' && *rest != '_')
        return false;
    for (size_t i = 0; i < COUNT_OF(subtags); i++)
        if (starts_with_subtag(rest + 1, subtags[i]))
            return true;
    return false;
}

const struct wording *wording_find(const char *names)
{
    for (const char *name = names; name; name = strchr(name, ',')) {
        name += strspn(name, ", ");
        if (starts_with_subtag(name, "en"))
            return &wordings[LANGUAGE_ENGLISH];
        if (starts_with_subtag(name, "zh"))
            return &wordings[is_traditional(name + 2) ? LANGUAGE_TRADITIONAL : LANGUAGE_SIMPLIFIED];
    }
    return NULL;
}

const struct wording *wording_from_locale(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    const char *locale = NULL;
    for (size_t i = 0; i < COUNT_OF(variables) && !(locale && *locale); i++)
        locale = getenv(variables[i]);
    const struct wording *wording = wording_find(locale);
    return wording ? wording : &wordings[LANGUAGE_ENGLISH];
}
