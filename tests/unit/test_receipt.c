#include <string.h>

#include "base/base64.h"
#include "ledger/receipt.h"
#include "ledger_support.h"
#include "support.h"

#define HEX_A "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define HEX_B "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
#define GAME "digest " HEX_A "\nhost " HEX_B "\nid 第1桌\nevent \nstarted 2027-03-01 20:00:00+08:00\n"

/* Stored ledgers have these bytes hashed into them. */
static const char *const leaves[] = {
    "jinhua-verdict/1\ntime 2027-03-01T12:30:00.25Z\n" GAME "status verified\nfindings \npoints 16 -16\nengine 1\n",
    "jinhua-verdict/1\ntime 2027-03-01T12:30:00Z\n" GAME
    "status flagged\nfindings false_win wrong_length\npoints 0 0\nengine 12\n",
    "jinhua-ruling/1\ntime 2027-03-02T00:00:00Z\n" GAME "decision exclude\nreferee 李明\nreason points 1 2\n",
    "jinhua-ruling/1\ntime 2027-03-02T00:00:00Z\n" GAME
    "decision points\npoints -9007199254740991 3\nreferee a\nreason b\n",
    "jinhua-result/1\ntime 2027-03-02T00:00:00Z\nid r1\nevent cup\nstarted 2027-03-01T20:00:00Z\n"
    "account 007\nname \naccount 8\nname  Wei \npoints 4 -4\nreferee a\nreason b\n",
    "jinhua-table/1\ntime 2027-03-03T00:00:00Z\nid " HEX_B "\nevent cup\n",
};

static struct error error;

START_TEST(a_leaf_is_written_as_it_was_read)
{
    struct leaf leaf;
    struct buffer text = {0};
    ck_assert_msg(leaf_parse(leaves[_i], strlen(leaves[_i]), &leaf, &error), "%s", error.text);
    if (leaf.kind == LEAF_VERDICT)
        leaf_write_verdict(&text, &leaf.verdict);
    else if (leaf.kind == LEAF_RULING)
        leaf_write_ruling(&text, &leaf.ruling);
    else if (leaf.kind == LEAF_RESULT)
        leaf_write_result(&text, &leaf.result);
    else
        leaf_write_table(&text, &leaf.table);
    ck_assert_str_eq(text.data, leaves[_i]);
    for (size_t length = 0; length < text.length; length++)
        ck_assert(!leaf_parse(text.data, length, &leaf, &error));
    buffer_add_text(&text, "more 1\n");
    ck_assert(!leaf_parse(text.data, text.length, &leaf, &error));
    buffer_free(&text);
}

static void make_receipt(struct buffer *out, const struct notary *notary, uint64_t index)
{
    struct memory_tiles tiles = {0};
    struct merkle *tree = memory_tree(&tiles, 0);
    struct buffer note = {0};
    uint8_t hash[HASH_SIZE];
    for (size_t i = 0; i < COUNT_OF(leaves); i++) {
        merkle_leaf_hash(leaves[i], strlen(leaves[i]), hash);
        ck_assert(merkle_append(tree, hash, &error));
    }
    ck_assert(merkle_root(tree, hash, &error));
    checkpoint_sign(&note, notary, COUNT_OF(leaves), hash);
    ck_assert(receipt_prove(out, leaves[index], strlen(leaves[index]), index, tree, &error));
    buffer_add(out, note.data, note.length);
    buffer_free(&note);
    merkle_free(tree);
}

START_TEST(no_byte_of_a_receipt_can_change)
{
    struct signer *signer = test_signer("player 1");
    struct buffer text = {0};
    struct receipt receipt = {0};
    make_receipt(&text, &(struct notary){"example.org/cup", signer}, 4);
    ck_assert_msg(receipt_open(text.data, text.length, signer_key(signer), &receipt, &error), "%s", error.text);
    ck_assert_str_eq(receipt.leaf.result.players[0].account, "007");
    ck_assert_str_eq(receipt.checkpoint.name, "example.org/cup");
    for (size_t i = 0; i < text.length; i++) {
        text.data[i] ^= 1;
        ck_assert_msg(!receipt_open(text.data, text.length, signer_key(signer), &receipt, &error), "byte %zu", i);
        text.data[i] ^= 1;
        ck_assert_msg(!receipt_open(text.data, i, signer_key(signer), &receipt, &error), "length %zu", i);
    }
    receipt_free(&receipt);
    buffer_free(&text);
    signer_free(signer);
}

START_TEST(a_note_needs_this_key_and_passes_over_others)
{
    struct signer *ours = test_signer("player 1");
    struct signer *theirs = test_signer("player 2");
    struct buffer note = {0};
    struct buffer cosigned = {0};
    struct note opened;
    buffer_add_text(&note, "text\n");
    buffer_add_text(&cosigned, "text\n");
    note_sign(&note, &(struct notary){"ours", ours});
    note_sign(&cosigned, &(struct notary){"witness", theirs});
    ck_assert(!note_open(cosigned.data, cosigned.length, signer_key(ours), &opened, &error));
    ck_assert_str_eq(error.text, "it is not signed by this key");
    buffer_add_text(&cosigned, note.data + strlen("text\n\n"));
    ck_assert(note_open(cosigned.data, cosigned.length, signer_key(ours), &opened, &error));
    ck_assert_str_eq(opened.name, "ours");
    ck_assert(!note_open_sole(cosigned.data, cosigned.length, signer_key(ours), &opened, &error));
    ck_assert(note_open_sole(note.data, note.length, signer_key(ours), &opened, &error));
    buffer_free(&cosigned);
    buffer_free(&note);
    signer_free(theirs);
    signer_free(ours);
}

START_TEST(a_verifier_key_with_any_slip_is_refused)
{
    struct signer *signer = test_signer("player 1");
    struct buffer text = {0};
    struct verifier verifier;
    verifier_write(&text, "example.org/cup", signer_key(signer));
    ck_assert(verifier_parse(text.data, text.length, &verifier, &error));
    ck_assert_str_eq(verifier.name, "example.org/cup");
    ck_assert_mem_eq(verifier.key, signer_key(signer), KEY_SIZE);
    for (size_t i = 0; i < text.length; i++) {
        text.data[i] ^= 1;
        ck_assert(!verifier_parse(text.data, text.length, &verifier, &error));
        text.data[i] ^= 1;
        ck_assert(!verifier_parse(text.data, i, &verifier, &error));
    }
    buffer_free(&text);
    signer_free(signer);
}

START_TEST(base64_has_one_spelling_and_no_padding_in_its_length)
{
    static const char *const bad[] = {"QQ", "QQ=", "QR==", "Q===", "====", "QQ==QQ==", " QQ=", "QUI\n", "QU-_"};
    uint8_t bytes[100] = {1, 2, 3};
    uint8_t again[100];
    size_t size;
    for (size_t length = 0; length <= sizeof bytes; length++) {
        struct buffer text = {0};
        base64_add(&text, bytes, length);
        ck_assert(base64_parse_exact(text.data, text.length, again, length) && memcmp(bytes, again, length) == 0);
        ck_assert(!length || !base64_parse(text.data, text.length, again, length - 1, &size));
        buffer_free(&text);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!base64_parse(bad[i], strlen(bad[i]), again, sizeof again, &size), "%s", bad[i]);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_leaf_is_written_as_it_was_read, 0, COUNT_OF(leaves));
    tcase_add_test(tests, no_byte_of_a_receipt_can_change);
    tcase_add_test(tests, a_note_needs_this_key_and_passes_over_others);
    tcase_add_test(tests, a_verifier_key_with_any_slip_is_refused);
    tcase_add_test(tests, base64_has_one_spelling_and_no_padding_in_its_length);
}
