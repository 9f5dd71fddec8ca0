#include "import/map_check.h"

bool map_sample_add(struct map_sample *sample, const struct row *row, const struct play_outline *outline)
{
    sample->hands[sample->count++] =
        (struct sampled_hand){.place = row->place, .play = row->play, .has_bad_shape = outline->has_bad_shape};
    return sample->count == MAP_SAMPLE_HANDS;
}

struct swap {
    tile_t first, second;
    int gain; /* the hands that it mends, less those that it spoils */
    const struct sampled_hand *mended;
};

static bool has_bad_shape_after(const struct sampled_hand *hand, const struct swap *swap)
{
    struct row_play play = hand->play;
    struct play_outline outline;
    play_swap_tiles(&play, swap->first, swap->second);
    play_check(&play, &outline, &(struct error){0});
    return outline.has_bad_shape;
}

/*
 * Returns whether the hands speak for the swap. Servers often order the honours differently, so one hand is reason to
 * doubt the white. Of the 561 swaps some will mend any one false win, so the others must mend two.
 */
static bool weigh(const struct map_sample *sample, struct swap *swap)
{
    enum { MENDED_PER_SPOILT = 4 };
    const struct sampled_hand *end = sample->hands + sample->count;
    int mended = 0;
    for (const struct sampled_hand *hand = sample->hands; hand < end; hand++) {
        if (hand->has_bad_shape && !has_bad_shape_after(hand, swap)) {
            swap->mended = mended ? swap->mended : hand;
            mended++;
        }
    }
    if (mended < (swap->first >= FIRST_HONOUR ? 1 : 2))
        return false;
    int spoilt = 0;
    for (const struct sampled_hand *hand = sample->hands; hand < end && spoilt * MENDED_PER_SPOILT < mended; hand++)
        spoilt += !hand->has_bad_shape && has_bad_shape_after(hand, swap);
    swap->gain = mended - spoilt;
    return spoilt * MENDED_PER_SPOILT < mended;
}

static struct swap find_best_swap(const struct map_sample *sample)
{
    struct swap best = {0};
    for (int first = 0; first < KIND_COUNT; first++) {
        for (int second = first + 1; second < KIND_COUNT; second++) {
            struct swap swap = {.first = (tile_t)first, .second = (tile_t)second};
            if (weigh(sample, &swap) && swap.gain > best.gain)
                best = swap;
        }
    }
    return best;
}

static bool fail_in_hand(const struct sampled_hand *hand, struct error *error)
{
    return fail_at(error, "%s, line %llu", printable(hand->place.path).text, (unsigned long long)hand->place.line);
}

bool map_check(const struct map_sample *sample, const struct tile_codes *codes, struct error *error)
{
    int bad = 0;
    const struct sampled_hand *first_bad = NULL;
    for (int i = sample->count - 1; i >= 0; i--) {
        if (sample->hands[i].has_bad_shape) {
            first_bad = &sample->hands[i];
            bad++;
        }
    }
    if (!first_bad)
        return true;
    struct swap swap = find_best_swap(sample);
    bool are_many = bad >= 3 && 3 * bad > sample->count;
    if (swap.mended && (!are_many || 2 * swap.gain > bad)) {
        error_set(error,
                  "the tile map seems wrong, so nothing is imported: %d of the first %d hands have an illegal chow or "
                  "win, but only %d if \"%s\" is %s and \"%s\" is %s",
                  bad, sample->count, bad - swap.gain, printable(codes->code[swap.first]).text, tile_names[swap.second],
                  printable(codes->code[swap.second]).text, tile_names[swap.first]);
        return fail_in_hand(swap.mended, error);
    }
    if (!are_many)
        return true;
    error_set(error,
              "the tile map or \"wild\" seems wrong, so nothing is imported: %d of the first %d hands have an illegal "
              "chow or win",
              bad, sample->count);
    return fail_in_hand(first_bad, error);
}
