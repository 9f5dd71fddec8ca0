#include <string.h>

#include "ledger_support.h"
#include "support.h"

enum { SIZE_MAX_TESTED = 100 };

static struct memory_tiles tiles;
static struct error error;

static void hash_of_leaf(uint64_t index, uint8_t hash[HASH_SIZE])
{
    merkle_leaf_hash(&index, sizeof index, hash);
}

/* RFC 6962's definition, word for word. */
static void defined_root(uint64_t first, uint64_t size, uint8_t hash[HASH_SIZE])
{
    if (size < 2) {
        size ? hash_of_leaf(first, hash) : sha256("", 0, hash);
        return;
    }
    uint64_t split = 1;
    while (split * 2 < size)
        split *= 2;
    uint8_t node[1 + 2 * HASH_SIZE] = {1};
    defined_root(first, split, node + 1);
    defined_root(first + split, size - split, node + 1 + HASH_SIZE);
    sha256(node, sizeof node, hash);
}

/* Reopens the tree after every `batch` leaves, as a store does for each transaction. */
static void build(uint64_t size, uint64_t batch)
{
    memory_tiles_free(&tiles);
    for (uint64_t done = 0; done < size;) {
        struct merkle *tree = memory_tree(&tiles, done);
        for (uint64_t i = 0; i < batch && done < size; i++) {
            uint8_t hash[HASH_SIZE];
            hash_of_leaf(done++, hash);
            ck_assert(merkle_append(tree, hash, &error));
        }
        ck_assert(merkle_flush(tree, &error));
        merkle_free(tree);
    }
}

struct trial {
    struct merkle_proof proof;
    uint64_t position, size; /* a leaf's index, or the old size */
    uint8_t start[HASH_SIZE], root[HASH_SIZE];
};

typedef bool checker(const struct merkle_proof *proof, uint64_t position, const uint8_t start[HASH_SIZE], uint64_t size,
                     const uint8_t root[HASH_SIZE]);

static bool holds(checker *check, const struct trial *trial)
{
    return check(&trial->proof, trial->position, trial->start, trial->size, trial->root);
}

/* How many of a good trial's tampered twins pass. */
static int twins_that_pass(checker *check, struct trial *trial)
{
    int passed = 0;
    for (int i = -2; i < trial->proof.count; i++) {
        uint8_t *hash = i == -2 ? trial->start : i == -1 ? trial->root : trial->proof.hashes[i];
        hash[trial->position % HASH_SIZE] ^= 1;
        passed += holds(check, trial);
        hash[trial->position % HASH_SIZE] ^= 1;
    }
    for (int step = -1; step <= 1; step += 2) {
        struct trial moved = *trial;
        struct trial resized = *trial;
        moved.position += (uint64_t)step;
        resized.proof.count += step;
        passed += holds(check, &moved) + (resized.proof.count >= 0 && holds(check, &resized));
    }
    return passed;
}

START_TEST(every_leaf_of_every_size_is_proved)
{
    build(SIZE_MAX_TESTED, 7);
    for (uint64_t size = 1; size <= SIZE_MAX_TESTED; size++) {
        struct merkle *tree = memory_tree(&tiles, size);
        struct trial trial = {.size = size};
        defined_root(0, size, trial.root);
        for (trial.position = 0; trial.position < size; trial.position++) {
            hash_of_leaf(trial.position, trial.start);
            ck_assert(merkle_prove_leaf(tree, trial.position, &trial.proof, &error));
            ck_assert(holds(merkle_check_leaf, &trial));
            ck_assert_int_eq(twins_that_pass(merkle_check_leaf, &trial), 0);
        }
        merkle_free(tree);
    }
    memory_tiles_free(&tiles);
}

START_TEST(every_consistency_between_sizes_is_proved)
{
    build(SIZE_MAX_TESTED, 1);
    for (uint64_t size = 1; size <= SIZE_MAX_TESTED; size++) {
        struct merkle *tree = memory_tree(&tiles, size);
        struct trial trial = {.size = size};
        defined_root(0, size, trial.root);
        for (trial.position = 0; trial.position <= size; trial.position++) {
            defined_root(0, trial.position, trial.start);
            ck_assert(merkle_prove_consistency(tree, trial.position, &trial.proof, &error));
            ck_assert(holds(merkle_check_consistency, &trial));
            /* The empty tree grows into any root. */
            ck_assert_int_eq(twins_that_pass(merkle_check_consistency, &trial), trial.position == 0);
        }
        merkle_free(tree);
    }
    memory_tiles_free(&tiles);
}

START_TEST(roots_hold_across_tiers_however_leaves_are_batched)
{
    static const uint64_t sizes[] = {0, 15, 16, 17, 255, 256, 257, 4095, 4096, 4097, 5000};
    build(5000, _i == 0 ? 1 : _i == 1 ? 16 : 5000);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint8_t root[HASH_SIZE];
        uint8_t expected[HASH_SIZE];
        struct merkle *tree = memory_tree(&tiles, sizes[i]);
        ck_assert(merkle_root(tree, root, &error));
        defined_root(0, sizes[i], expected);
        ck_assert_mem_eq(root, expected, HASH_SIZE);
        merkle_free(tree);
    }
    memory_tiles_free(&tiles);
}

START_TEST(a_proof_reads_two_tiles_a_tier_and_an_append_writes_one)
{
    enum { SIZE = 0x4321, TIERS = 4 };
    struct merkle_proof proof;
    uint8_t hash[HASH_SIZE] = {0};
    build(SIZE, SIZE);
    for (uint64_t index = 0; index < SIZE; index += 97) {
        struct merkle *tree = memory_tree(&tiles, SIZE);
        tiles.reads = 0;
        ck_assert(merkle_prove_leaf(tree, index, &proof, &error));
        ck_assert_uint_le(tiles.reads, 2 * TIERS);
        merkle_free(tree);
    }
    struct merkle *tree = memory_tree(&tiles, SIZE);
    tiles.writes = 0;
    ck_assert(merkle_append(tree, hash, &error) && merkle_flush(tree, &error));
    ck_assert_uint_eq(tiles.writes, 1);
    merkle_free(tree);
    memory_tiles_free(&tiles);
}

START_TEST(a_missing_tile_is_an_error)
{
    uint8_t root[HASH_SIZE];
    build(20, 20);
    struct merkle *tree = memory_tree(&tiles, 21);
    ck_assert(!merkle_root(tree, root, &error));
    merkle_free(tree);
    memory_tiles_free(&tiles);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_leaf_of_every_size_is_proved);
    tcase_add_test(tests, every_consistency_between_sizes_is_proved);
    tcase_add_loop_test(tests, roots_hold_across_tiers_however_leaves_are_batched, 0, 3);
    tcase_add_test(tests, a_proof_reads_two_tiles_a_tier_and_an_append_writes_one);
    tcase_add_test(tests, a_missing_tile_is_an_error);
}
