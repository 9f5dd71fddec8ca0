#include "rules/finding.h"

#include "rules/phrase.h"

#define VOIDS .voids = true, .blames = true

const struct finding_info finding_table[FINDING_CODE_COUNT] = {
    [FINDING_MALFORMED] = {"malformed", PHRASE("A record must follow the jinhua/1 format.")},
    [FINDING_MISSING_SIGNATURE] = {"missing_signature",
                                   PHRASE("The host and both players must each sign their last entry.")},
    [FINDING_BAD_SIGNATURE] = {"bad_signature",
                               PHRASE("Every signature must match its author's key and all that came before it.")},
    [FINDING_OUT_OF_TURN] = {"out_of_turn", PHRASE("Each move may be made only at its point in the turn."), VOIDS},
    [FINDING_WRONG_DEALER] = {"wrong_dealer",
                              PHRASE("The seed picks the first dealer, and the house rules each one after that."),
                              VOIDS},
    [FINDING_WRONG_WILD] = {"wrong_wild", PHRASE("The wildcard is the tile that the dice turn up in the wall."), VOIDS},
    [FINDING_WRONG_TILE] = {"wrong_tile", PHRASE("Tiles are dealt and drawn in the wall's order, four of each kind."),
                            VOIDS},
    [FINDING_TILE_NOT_HELD] = {"tile_not_held", PHRASE("Only a tile in the hand can be discarded."), VOIDS},
    [FINDING_ILLEGAL_TIMEOUT] = {"illegal_timeout",
                                 PHRASE("On a timeout the host discards the tile just drawn, unless it is a wildcard."),
                                 VOIDS},
    [FINDING_ILLEGAL_CHOW] = {"illegal_chow",
                              PHRASE("A chow is the discard and two held tiles in a run, with no wildcard."), VOIDS},
    [FINDING_ILLEGAL_PONG] = {"illegal_pong",
                              PHRASE("A pong is the discard and two identical held tiles, never wildcards."), VOIDS},
    [FINDING_ILLEGAL_KONG] = {"illegal_kong",
                              PHRASE("A kong is four identical tiles, never wildcards, and needs a tile left to draw."),
                              VOIDS},
    [FINDING_FALSE_WIN] = {"false_win",
                           PHRASE("A win needs four sets and a pair, seven pairs, unrelated tiles or only honours."),
                           VOIDS},
    [FINDING_ABORTED] = {"aborted", PHRASE("A hand is played until someone wins or the tiles run out."),
                         .blames = true},
    [FINDING_TIMED_OUT_WIN] = {"timed_out_win", PHRASE("A timeout should not cost a player a winning hand.")},
    [FINDING_WRONG_POINTS] = {"wrong_points",
                              PHRASE("The loser pays the base, doubled for each double, and twice on a self-draw."),
                              .blames = true},
    [FINDING_BAD_COMMIT] = {"bad_commit", PHRASE("Each party must reveal the secret that it committed to."),
                            .blames = true},
    [FINDING_WRONG_TOTAL] = {"wrong_total", PHRASE("The game's total is the sum of what each hand paid."),
                             .blames = true},
    [FINDING_WRONG_LENGTH] = {"wrong_length", PHRASE("A game has the number of hands that was agreed."),
                              .blames = true},
};

const char *const phase_names[PHASE_COUNT] = {
    "between_hands", "dealing", "turn", "discard", "claim", "kong", "over", "unjudged", "ended",
};
