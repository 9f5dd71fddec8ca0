#include "render/language.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

/* The Makefile joins the files of render/catalogue into this one. */
static const struct phrase catalogue[] = {
#include "catalogue.inc"
};

const struct wording wordings[LANGUAGE_COUNT] = {
    [LANGUAGE_ENGLISH] = {LANGUAGE_ENGLISH, "en", catalogue, COUNT_OF(catalogue)},
    [LANGUAGE_SIMPLIFIED] = {LANGUAGE_SIMPLIFIED, "zh-Hans", catalogue, COUNT_OF(catalogue)},
    [LANGUAGE_TRADITIONAL] = {LANGUAGE_TRADITIONAL, "zh-Hant", catalogue, COUNT_OF(catalogue)},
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
