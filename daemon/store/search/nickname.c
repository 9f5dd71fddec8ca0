#include "store/search/nickname.h"

#include <pthread.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

#include "base/memory.h"
#include "base/text.h"

/* Unicode's bound on how much longer a text can get as it is normalised. */
enum { MOST_EXPANSION = 18, REPLACEMENT_CHARACTER = 0xfffd };

/* It takes 10 ms to open, so it is opened once, when the first Chinese character comes. Threads take turns with it. */
static UTransliterator *simplifier;
static pthread_mutex_t simplifier_lock = PTHREAD_MUTEX_INITIALIZER;

/* One character at a time, since ICU's rules for whole words would fold a name and its beginning differently. */
static UChar32 transliterate(UChar32 character)
{
    UChar text[8] = {0};
    int32_t length = 0;
    U16_APPEND_UNSAFE(text, length, character);
    int32_t limit = length;
    UErrorCode status = U_ZERO_ERROR;
    pthread_mutex_lock(&simplifier_lock);
    if (!simplifier)
        simplifier = must_exist(utrans_openU(u"Hant-Hans", -1, UTRANS_FORWARD, NULL, 0, NULL, &status));
    utrans_transUChars(simplifier, text, &length, COUNT_OF(text), 0, &limit, &status);
    pthread_mutex_unlock(&simplifier_lock);
    U16_GET(text, 0, 0, length, character);
    return character;
}

/* ICU is slow to answer, so its answers for the common characters are kept. */
static UChar32 simplified(UChar32 character)
{
    static _Atomic UChar32 known[UINT16_MAX + 1];
    if (!u_hasBinaryProperty(character, UCHAR_IDEOGRAPHIC))
        return character;
    if (!U_IS_BMP(character))
        return transliterate(character);
    if (!known[character])
        known[character] = transliterate(character);
    return known[character];
}

static void keep_characters(const UChar *text, int32_t length, uint32_t categories, struct nickname *nickname)
{
    for (int32_t at = 0; at < length && nickname->count < NICKNAME_MAX;) {
        UChar32 character;
        U16_NEXT_UNSAFE(text, at, character);
        if (U_GET_GC_MASK(character) & categories)
            nickname->characters[nickname->count++] = simplified(character);
    }
}

void nickname_fold(const char *name, struct nickname *nickname)
{
    UChar given[TEXT_MAX];
    UChar folded[MOST_EXPANSION * TEXT_MAX];
    int32_t length = 0;
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8WithSub(given, COUNT_OF(given), &length, name, (int32_t)strnlen(name, TEXT_MAX), REPLACEMENT_CHARACTER,
                         NULL, &status);
    const UNormalizer2 *folding = unorm2_getNFKCCasefoldInstance(&status);
    length = unorm2_normalize(folding, given, length, folded, COUNT_OF(folded), &status);
    nickname->count = 0;
    keep_characters(folded, length, U_GC_L_MASK | U_GC_N_MASK, nickname);
    if (!nickname->count)
        keep_characters(folded, length, ~U_GC_Z_MASK, nickname);
}

bool nickname_begins_with(const struct nickname *nickname, const struct nickname *beginning)
{
    if (!beginning->count)
        return !nickname->count;
    return nickname->count >= beginning->count &&
           memcmp(nickname->characters, beginning->characters, beginning->count * sizeof *beginning->characters) == 0;
}
