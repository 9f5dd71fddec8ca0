#include "store/removal/person.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/hex.h"
#include "base/memory.h"

enum { TELLING_LENGTH = 4 };

struct person person_new(const char *account)
{
    uint8_t unique[8];
    struct person person = {.account = account};
    random_bytes(unique, sizeof unique);
    snprintf(person.alias, sizeof person.alias, ALIAS_PREFIX "%.16s", hex_of(unique, sizeof unique).text);
    return person;
}

void person_add_name(struct person *person, struct span name)
{
    for (size_t i = 0; i < person->name_count; i++)
        if (span_is(name, person->names[i]))
            return;
    if (!name.length)
        return;
    person->names = grow(person->names, &person->name_capacity, person->name_count + 1, sizeof(char *));
    size_t place = person->name_count++;
    for (; place && strlen(person->names[place - 1]) < name.length; place--)
        person->names[place] = person->names[place - 1];
    person->names[place] = copy_bytes(name.text, name.length);
}

void person_free(struct person *person)
{
    for (size_t i = 0; i < person->name_count; i++)
        free(person->names[i]);
    free(person->names);
}

/* Whether the text goes on within one word or number at this place: "10007" is no mention in "100071". */
static bool runs_on(struct span text, size_t at)
{
    if (!at || at >= text.length)
        return false;
    uint8_t before = (uint8_t)text.text[at - 1];
    uint8_t after = (uint8_t)text.text[at];
    return (isdigit(before) && isdigit(after)) || (isalpha(before) && isalpha(after));
}

/* The word's length if it stands at this place, or else 0. */
static size_t match_word(struct span text, size_t at, const char *word, bool is_about)
{
    size_t length = strlen(word);
    if ((length < TELLING_LENGTH && !is_about) || length > text.length - at)
        return 0;
    bool matches = strncasecmp(text.text + at, word, length) == 0 && !runs_on(text, at) && !runs_on(text, at + length);
    return matches ? length : 0;
}

static size_t match_mention(const struct person *person, struct span text, size_t at, bool is_about)
{
    size_t of_account = match_word(text, at, person->account, is_about);
    size_t of_name = 0;
    for (size_t i = 0; i < person->name_count && !of_name; i++)
        of_name = match_word(text, at, person->names[i], is_about);
    return of_account > of_name ? of_account : of_name;
}

bool redact_mentions(struct buffer *out, const struct person *person, struct span text, bool is_about)
{
    bool has_mention = false;
    for (size_t at = 0; at < text.length;) {
        size_t length = match_mention(person, text, at, is_about);
        buffer_add(out, length ? "*" : text.text + at, 1);
        has_mention |= length != 0;
        at += length ? length : 1;
    }
    return has_mention;
}

static bool is_account_line(const struct person *person, struct span line)
{
    return take_prefix(&line, "account ") && span_is(line, person->account);
}

bool person_meet_in_leaf(struct person *person, struct span leaf)
{
    bool is_met = false;
    bool follows_account = false;
    for (struct span line; take_line(&leaf, &line);) {
        struct span name = line;
        if (follows_account && take_prefix(&name, "name "))
            person_add_name(person, name);
        follows_account = is_account_line(person, line);
        is_met |= follows_account;
    }
    return is_met;
}

bool redact_leaf(struct buffer *out, const struct person *person, struct span leaf, bool is_about)
{
    bool differs = false;
    bool follows_account = false;
    for (struct span line; take_line(&leaf, &line); buffer_add_text(out, "\n")) {
        struct span value = line;
        bool is_account = is_account_line(person, line);
        if (is_account) {
            buffer_printf(out, "account %s", person->alias);
        } else if (follows_account && take_prefix(&value, "name ")) {
            buffer_add_text(out, "name ");
        } else if (take_prefix(&value, "reason ")) {
            buffer_add_text(out, "reason ");
            differs |= redact_mentions(out, person, value, is_about);
        } else {
            buffer_add(out, line.text, line.length);
        }
        differs |= is_account;
        follows_account = is_account;
    }
    return differs;
}
