#include "simulate/league.h"

#include <stdio.h>
#include <string.h>

enum { SECONDS_BETWEEN_GAMES = 600, WHIMS_MAX = 20 };

struct sitting {
    struct game game;
    struct league_player players[SEAT_COUNT];
    struct chance chance;
};

static struct chance chance_for(const struct league *league, const char *purpose, int64_t number)
{
    struct buffer text = {0};
    uint8_t hash[HASH_SIZE];
    buffer_printf(&text, "league %s %lld %s", purpose, (long long)number, league->settings->seed);
    sha256(text.data, text.length, hash);
    buffer_free(&text);
    return chance_from_bytes(hash);
}

/* A player's skill and habits last for the league, though its form varies by half from game to game. */
static struct league_player seat_player(const struct league *league, int player, struct chance *today)
{
    struct chance nature = chance_for(league, "player", player);
    struct league_player seated = {.cheat = player < league->cheat_count ? league->cheats[player] : LEAGUE_HONEST};
    seated.takes_every_win = !chance_one_in(&nature, 3);
    int usual_whims = chance_one_in(&nature, 3) ? 0 : chance_below(&nature, WHIMS_MAX + 1);
    seated.whims = usual_whims / 2 + chance_below(today, usual_whims + 1);
    return seated;
}

static void seat_players(const struct league *league, int player, struct sitting *sitting, struct header *header)
{
    int count = league->settings->players;
    int opponent = (player + count / 2) % count;
    if (!chance_one_in(&sitting->chance, 5))
        opponent = (player + 1 + chance_below(&sitting->chance, count - 1)) % count;
    int own_seat = chance_below(&sitting->chance, SEAT_COUNT);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        int own = seat == own_seat ? player : opponent, other = seat == own_seat ? opponent : player;
        sitting->players[seat] = seat_player(league, own, &sitting->chance);
        sitting->players[seat].meets_friend = other == (own + count / 2) % count;
        name_simulated_player(own, &header->parties[seat]);
    }
}

static void prepare_hand(struct sitting *sitting)
{
    tile_t tiles[TILE_COUNT] = {0};
    for (int i = 0; i < TILE_COUNT; i++) {
        int place = chance_below(&sitting->chance, i + 1);
        tiles[i] = tiles[place];
        tiles[place] = (tile_t)(i / COPIES);
    }
    struct wall wall = {.indicator = tiles[WALL_SIZE]};
    memcpy(wall.tiles, tiles, WALL_SIZE);
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        league_player_begin_hand(&sitting->players[seat], seat == sitting->game.next_dealer, &wall, &sitting->chance);
    game_set_wall(&sitting->game, &wall);
}

static struct move next_move(struct sitting *sitting)
{
    struct game *game = &sitting->game;
    struct move move;
    bool is_own_turn = game->phase == PHASE_TURN || game->phase == PHASE_CLAIM;
    if (game->phase == PHASE_BETWEEN_HANDS)
        prepare_hand(sitting);
    if (is_own_turn || game->phase == PHASE_DISCARD || game->phase == PHASE_KONG) {
        int seat = is_own_turn ? game->turn : !game->turn;
        if (league_player_choose(&sitting->players[seat], game, seat, &sitting->chance, &move))
            return move;
        league_player_before_draw(&sitting->players[seat], game, seat, &sitting->chance);
    }
    game_host_move(game, &move);
    return move;
}

void league_play(const struct league *league, int64_t number, int player, struct record *record)
{
    const struct simulation_settings *settings = league->settings;
    struct sitting sitting = {.chance = chance_for(league, "game", number)};
    struct header *header = &record->header;
    *header = simulated_header(settings, (number - 1) * SECONDS_BETWEEN_GAMES);
    header->form = FORM_TRANSCRIPT;
    snprintf(header->id, sizeof header->id, "league-%08x-%04lld", (unsigned)chance_for(league, "id", 0).state,
             (long long)number);
    seat_players(league, player, &sitting, header);

    game_init(&sitting.game, &settings->rules, settings->hands, chance_below(&sitting.chance, SEAT_COUNT));
    record->entry_count = 0;
    while (sitting.game.phase != PHASE_ENDED) {
        struct entry entry = {.move = next_move(&sitting)};
        struct finding findings[MOVE_FINDINGS_MAX];
        game_apply(&sitting.game, &entry.move, findings);
        record_append(record, &entry);
    }
}
