/* Packed records, as a damaged store could give them. */
#include "fuzz.h"
#include "record/pack.h"

void fuzz_one(const char *data, size_t size)
{
    struct error error = {.wording = wording_for(size)};
    struct record record = {0};
    if (record_unpack(data, size, &record, &error)) {
        struct verdict verdict;
        require_survives_packing(&record);
        verify_and_render(&record, error.wording, &verdict);
        verdict_free(&verdict);
    } else {
        require_reason(error.text);
    }
    record_free(&record);
}

void fuzz_seeds(void)
{
    for (int number = 0; number < 24; number++) {
        struct record record;
        struct buffer packed = {0};
        sample_game(number, &record);
        record_pack(&packed, &record);
        add_seed(packed.data, packed.length);
        buffer_free(&packed);
        record_free(&record);
    }
}
