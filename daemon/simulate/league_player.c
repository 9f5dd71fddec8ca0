#include "simulate/league_player.h"

#include "audit/cheats/prospect.h"

const char *const league_cheat_names[LEAGUE_CHEAT_COUNT] = {
    "honest", "rigged_deal", "rigged_draws", "sees_wall", "sees_wall_sometimes", "dumps", "dumps_quietly",
};

/* In how many hands of 30 each is used. */
static const int cheat_rates[LEAGUE_CHEAT_COUNT] = {
    [LEAGUE_RIGGED_DEAL] = 9,          [LEAGUE_RIGGED_DRAWS] = 30, [LEAGUE_SEES_WALL] = 30,
    [LEAGUE_SEES_WALL_SOMETIMES] = 10, [LEAGUE_DUMPS] = 30,        [LEAGUE_DUMPS_QUIETLY] = 10,
};

static bool is_dumper(const struct league_player *player)
{
    return player->cheat == LEAGUE_DUMPS || player->cheat == LEAGUE_DUMPS_QUIETLY;
}

static bool is_seer(const struct league_player *player)
{
    return player->cheat == LEAGUE_SEES_WALL || player->cheat == LEAGUE_SEES_WALL_SOMETIMES;
}

/* Swaps the tile at `place` for one of those kinds, taken at random from `first` up to `end`, if there is one. */
static void plant(struct wall *wall, int place, kinds_t kinds, int first, int end, struct chance *chance)
{
    int source = place, found = 0;
    for (int i = first; i < end; i++) {
        if (!(kinds & kind_bit(wall->tiles[i])))
            continue;
        found++;
        source = chance_one_in(chance, found) ? i : source;
    }
    tile_t displaced = wall->tiles[place];
    wall->tiles[place] = wall->tiles[source];
    wall->tiles[source] = displaced;
}

void league_player_begin_hand(struct league_player *player, bool deals, struct wall *wall, struct chance *chance)
{
    enum { FIRST_BLOCK = 4 };
    player->cheats_now = chance_below(chance, 30) < cheat_rates[player->cheat];
    if (is_dumper(player) && !player->meets_friend)
        player->cheats_now = false;
    if (player->cheats_now && player->cheat == LEAGUE_RIGGED_DEAL)
        plant(wall, deals ? 0 : FIRST_BLOCK, kind_bit(wall->indicator), DEALT_TILES, WALL_SIZE, chance);
}

void league_player_before_draw(const struct league_player *player, struct game *game, int seat, struct chance *chance)
{
    if (player->cheat != LEAGUE_RIGGED_DRAWS || game->phase != PHASE_DISCARD)
        return;
    bool rigs = chance_one_in(chance, 10);
    int next = DEALT_TILES + game->draws;
    if (!rigs || next == WALL_SIZE)
        return;
    struct holding holding = holding_of_seat(game, seat, AIM_ANY_SHAPE);
    plant(&game->wall, next, prospect_of(&holding).useful, next, WALL_SIZE - game->replacements, chance);
}

/* Changes the bot's discard for a sound one that leaves a better hand after three more draws. */
static tile_t discard_foreseeing(const struct game *game, int seat, tile_t discard)
{
    enum { FORESEEN = 3 };
    struct holding holding = holding_of_seat(game, seat, AIM_ANY_SHAPE);
    kinds_t sound = prospect_of(&holding).spare;
    for (int i = 0, ahead = 1; i < FORESEEN && ahead < game_playable_tiles(game); i++, ahead += SEAT_COUNT)
        holding_change(&holding, game->wall.tiles[DEALT_TILES + game->draws + ahead], 1);
    int least = prospect_without(holding, discard).missing;
    for (; sound; sound &= sound - 1) {
        int missing = prospect_without(holding, first_kind(sound)).missing;
        if (missing < least) {
            least = missing;
            discard = first_kind(sound);
        }
    }
    return discard;
}

/* The friend has said what it is waiting for. */
static tile_t discard_for_friend(const struct game *game, int seat, tile_t discard)
{
    struct holding friend = holding_of_seat(game, !seat, AIM_ANY_SHAPE);
    struct prospect prospect = prospect_of(&friend);
    kinds_t waits = prospect.missing == 1 ? prospect.useful & ~kind_bit(game->hand.wild) : 0;
    for (; waits; waits &= waits - 1)
        if (tiles_count(&game->seats[seat].held, first_kind(waits)))
            return first_kind(waits);
    return discard;
}

bool league_player_choose(struct league_player *player, const struct game *game, int seat, struct chance *chance,
                          struct move *move)
{
    bool dumps = player->cheats_now && is_dumper(player);
    if (player->takes_every_win && !dumps && game_can_win(game, seat)) {
        *move = (struct move){.act = ACT_WIN, .seat = (uint8_t)seat};
        return true;
    }
    if (!bot_choose(&player->bot, game, seat, chance, move))
        return false;
    if (dumps && move->act == ACT_WIN) {
        *move = (struct move){.act = ACT_DISCARD, .seat = (uint8_t)seat, .tile = any_held_tile(game, seat, chance)};
        if (game->phase != PHASE_TURN)
            return false;
    }
    if (move->act != ACT_DISCARD)
        return true;
    if (player->cheats_now && is_seer(player))
        move->tile = discard_foreseeing(game, seat, move->tile);
    if (chance_below(chance, 100) < player->whims)
        move->tile = any_held_tile(game, seat, chance);
    if (dumps)
        move->tile = discard_for_friend(game, seat, move->tile);
    return true;
}
