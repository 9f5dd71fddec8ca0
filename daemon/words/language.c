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

static const struct wording *wording_named(const char *name)
{
    if (starts_with_subtag(name, "en"))
        return &wordings[LANGUAGE_ENGLISH];
    if (starts_with_subtag(name, "zh"))
        return &wordings[is_traditional(name + 2) ? LANGUAGE_TRADITIONAL : LANGUAGE_SIMPLIFIED];
    return NULL;
}

/* In thousandths: 850 for "en;q=0.85". strtod would not do, since a game server's locale may have a decimal comma. */
static int weight_of(const char *name)
{
    const char *rest = name + strcspn(name, ",;");
    rest += strspn(rest, "; ");
    if (strncasecmp(rest, "q=0", 3) != 0)
        return 1000;
    rest += rest[3] == '.' ? 4 : 3;
    int weight = 0;
    for (int place = 100; place && *rest >= '0' && *rest <= '9'; place /= 10, rest++)
        weight += place * (*rest - '0');
    return weight;
}

const struct wording *wording_find(const char *names)
{
    const struct wording *best = NULL;
    int best_weight = 0;
    for (const char *name = names; name; name = strchr(name, ',')) {
        name += strspn(name, ", ");
        const struct wording *wording = wording_named(name);
        if (wording && weight_of(name) > best_weight) {
            best = wording;
            best_weight = weight_of(name);
        }
    }
    return best;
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
