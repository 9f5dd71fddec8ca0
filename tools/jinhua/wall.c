#include <string.h>

#include "base/hex.h"
#include "commands.h"
#include "common/inputs.h"
#include "record/shuffle.h"
#include "record/writer.h"
#include "words/vocabulary.h"

struct laid_wall {
    struct seed seed;
    int hand;
    struct wall wall;
    tile_t deals[2][HAND_MAX]; /* the dealer's, then the other seat's */
};

static void write_json(struct buffer *out, const struct laid_wall *laid)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_hex(&json, "seed", laid->seed.bytes, HASH_SIZE);
    json_put_integer(&json, "first_dealer", seed_first_dealer(&laid->seed));
    json_put_integer(&json, "hand", laid->hand);
    json_put_pair(&json, "dice", (const int64_t[]){laid->wall.dice[0], laid->wall.dice[1]});
    json_put_text(&json, "wild", tile_names[laid->wall.indicator]);
    json_put_tiles(&json, "dealer", laid->deals[0], HAND_MAX);
    json_put_tiles(&json, "other", laid->deals[1], HAND_MAX - 1);
    json_put_tiles(&json, "rest", laid->wall.tiles + DEALT_TILES, DRAWABLE_TILES);
    json_close_object(&json);
    json_finish(&json);
    buffer_add_text(out, "\n");
}

static void say_row(struct buffer *out, const struct wording *wording, const tile_t *tiles, int count)
{
    for (int i = 0; i < count; i++)
        buffer_printf(out, "%s%s", i ? " " : "  ", tile_title(wording, tiles[i]));
    buffer_add_text(out, "\n");
}

static void write_text(struct buffer *out, const struct wording *wording, const struct laid_wall *laid)
{
    enum { ROW = 18 };
    say(out, wording, "Seed %s; the first dealer is seat %d\n", hex_of(laid->seed.bytes, HASH_SIZE).text,
        seed_first_dealer(&laid->seed));
    say(out, wording, "Hand %d: dice %d and %d, wildcard %s\n", laid->hand, laid->wall.dice[0], laid->wall.dice[1],
        tile_title(wording, laid->wall.indicator));
    say(out, wording, "The dealer's tiles:\n");
    say_row(out, wording, laid->deals[0], HAND_MAX);
    say(out, wording, "The other seat's tiles:\n");
    say_row(out, wording, laid->deals[1], HAND_MAX - 1);
    say(out, wording, "Draws, in order; a kong's replacement comes from the end:\n");
    for (int at = DEALT_TILES; at < WALL_SIZE; at += ROW)
        say_row(out, wording, laid->wall.tiles + at, ROW);
}

static void print_wall(const struct call *call, const struct seed *seed, int hand)
{
    struct laid_wall laid = {.seed = *seed, .hand = hand};
    seed_wall(seed, hand, &laid.wall);
    wall_deal(&laid.wall, true, laid.deals[0]);
    wall_deal(&laid.wall, false, laid.deals[1]);
    struct buffer out = {0};
    if (call_has(call, "json"))
        write_json(&out, &laid);
    else
        write_text(&out, call->wording, &laid);
    print_and_free(&out);
}

static int seed_from_operands(struct call *call, struct seed *seed)
{
    if (call_has(call, "game")) {
        error_set(&call->error, "--game chooses a record of a file, and has no effect with secrets");
        return call_refuse(call);
    }
    uint8_t secrets[PARTY_COUNT][SECRET_SIZE];
    for (int i = 0; i < PARTY_COUNT; i++) {
        if (!hex_read(call->operands[i], strlen(call->operands[i]), secrets[i], SECRET_SIZE, &call->error)) {
            error_prefix(&call->error, "secret %d", i + 1);
            return call_refuse(call);
        }
    }
    *seed = seed_from_secrets(secrets[0], secrets[1], secrets[2]);
    return EXIT_PASSED;
}

static int seed_from_file(struct call *call, struct seed *seed)
{
    struct record record;
    int status = read_one_record(call, &record);
    if (status == EXIT_PASSED && !seed_from_record(&record, seed)) {
        error_set(&call->error, "%s has no wall: that needs all three secrets, each matching its commit",
                  printable(record.header.id).text);
        call_refuse(call);
        status = EXIT_NOT_PASSED;
    }
    record_free(&record);
    return status;
}

static int run_wall(struct call *call)
{
    int64_t hand = 1;
    struct seed seed;
    if (!call_integer(call, "hand", 1, HANDS_MAX, &hand))
        return call_refuse(call);
    if (call->operand_count == 2) {
        error_set(&call->error, "expected %s", call->command->operands);
        return call_refuse(call);
    }
    int status = call->operand_count == PARTY_COUNT ? seed_from_operands(call, &seed) : seed_from_file(call, &seed);
    if (status == EXIT_PASSED)
        print_wall(call, &seed, (int)hand);
    return status;
}

const struct command wall_command = {
    .name = "wall",
    .operands = "PATH | HOST_SECRET SEAT0_SECRET SEAT1_SECRET",
    .least_operands = 1,
    .most_operands = PARTY_COUNT,
    .summary = PHRASE("show the dice, wildcard, deals and draws that a game's secrets give"),
    .description = PHRASE("Shows what the secrets give, whoever signed the record; verify compares it with the log."),
    .example = "jinhua wall --hand 3 game.json",
    .options =
        (const struct option_spec[]){
            {"hand", "N", PHRASE("which hand, from 1; by default the first")},
            GAME_OPTION,
            {"json", NULL, PHRASE("write the wall as JSON")},
            IDLE_TRUST_OPTIONS(PHRASE("has no effect here: verify checks who signed a record")),
            {0},
        },
    .run = run_wall,
};
