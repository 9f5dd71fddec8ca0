#include "server/routes.h"

#include <string.h>

#include "base/memory.h"
#include "server/resources.h"

const struct route routes[] = {
    {"POST", "/v1/games", ACCESS_UPLOAD, LANE_SMALL, post_games},
    {"POST", "/v1/verify", ACCESS_READ, LANE_SMALL, post_verify},
    {"GET", "/v1/games/{digest}", ACCESS_OPEN, LANE_LOOKUP, get_game},
    {"GET", "/v1/games/{digest}/record", ACCESS_OPEN, LANE_SEARCH, get_record},
    {"GET", "/v1/games/{digest}/replay", ACCESS_OPEN, LANE_SEARCH, get_replay},
    {"GET", "/v1/games/{digest}/receipt", ACCESS_OPEN, LANE_LOOKUP, get_receipt},
    {"GET", "/v1/games/{digest}/counting", ACCESS_OPEN, LANE_STREAM, get_counting},
    {"GET", "/v1/games", ACCESS_READ, LANE_SEARCH, get_games},
    {"POST", "/v1/replay", ACCESS_READ, LANE_LARGE, post_replay},
    {"POST", "/v1/score", ACCESS_OPEN, LANE_SEARCH, post_score},

    {"GET", "/v1/events", ACCESS_READ, LANE_SEARCH, get_events},
    {"GET", "/v1/settings", ACCESS_READ, LANE_SEARCH, get_settings},
    {"POST", "/v1/settings", ACCESS_ADMIN, LANE_TABLE, post_settings},
    {"GET", "/v1/standings", ACCESS_READ, LANE_STREAM, get_standings},
    {"POST", "/v1/standings", ACCESS_READ, LANE_STREAM, post_standings},
    {"POST", "/v1/games/{digest}/rulings", ACCESS_REFEREE, LANE_TABLE, post_ruling},
    {"POST", "/v1/results", ACCESS_REFEREE, LANE_TABLE, post_results},
    {"POST", "/v1/sheets/results", ACCESS_READ, LANE_LARGE, post_results_sheet},
    {"POST", "/v1/sheets/roster", ACCESS_READ, LANE_LARGE, post_roster_sheet},
    {"POST", "/v1/directives", ACCESS_REFEREE, LANE_TABLE, post_directive},
    {"POST", "/v1/tables", ACCESS_ADMIN, LANE_TABLE, post_table},
    {"GET", "/v1/tables", ACCESS_READ, LANE_SEARCH, get_tables},
    {"GET", "/v1/tables/{id}", ACCESS_READ, LANE_SEARCH, get_table},
    {"GET", "/v1/tables/{id}/table.json", ACCESS_READ, LANE_DOWNLOAD, get_table_json},
    {"GET", "/v1/tables/{id}/table.csv", ACCESS_READ, LANE_DOWNLOAD, get_table_csv},
    {"GET", "/v1/tables/{id}/table.html", ACCESS_READ, LANE_DOWNLOAD, get_table_html},
    {"GET", "/v1/tables/{id}/certificate", ACCESS_READ, LANE_SEARCH, get_certificate},
    {"GET", "/v1/tables/{id}/bundle", ACCESS_READ, LANE_DOWNLOAD, get_bundle},

    {"GET", "/v1/whoami", ACCESS_READ, LANE_LOOKUP, get_whoami},
    {"GET", "/v1/referees", ACCESS_ADMIN, LANE_SEARCH, get_referees},
    {"POST", "/v1/referees", ACCESS_ADMIN, LANE_SEARCH, post_referee},
    {"POST", "/v1/referees/{id}/revoke", ACCESS_ADMIN, LANE_SEARCH, post_revocation},
    {"GET", "/v1/games/{digest}/notes", ACCESS_REFEREE, LANE_SEARCH, get_notes},

    {"GET", "/v1/standings.xlsx", ACCESS_READ, LANE_STREAM, get_standings},
    {"POST", "/v1/standings.xlsx", ACCESS_READ, LANE_STREAM, post_standings},
    {"GET", "/v1/tables/{id}/table.xlsx", ACCESS_READ, LANE_DOWNLOAD, get_table_workbook},
    {"GET", "/v1/tables/{id}/files.zip", ACCESS_READ, LANE_DOWNLOAD, get_table_files},

    {"GET", "/v1/links", ACCESS_ADMIN, LANE_SEARCH, get_links},
    {"POST", "/v1/links", ACCESS_ADMIN, LANE_TABLE, post_link},
    {"POST", "/v1/links/{link}/revoke", ACCESS_ADMIN, LANE_SEARCH, post_link_revocation},
    {"GET", "/v1/published/{link}", ACCESS_OPEN, LANE_SEARCH, get_published},
    {"GET", "/v1/published/{link}/rows", ACCESS_OPEN, LANE_STREAM, get_published_rows},
    {"GET", "/v1/published/{link}/files.zip", ACCESS_OPEN, LANE_DOWNLOAD, get_published_files},
    {"GET", "/v1/published/{link}/qr.svg", ACCESS_OPEN, LANE_SEARCH, get_published_qr_code},

    {"GET", "/v1/changes", ACCESS_READ, LANE_SEARCH, get_changes},
    {"GET", "/v1/audit", ACCESS_CONFIDENTIAL, LANE_AUDIT, get_audit},
    {"GET", "/v1/audit.xlsx", ACCESS_CONFIDENTIAL, LANE_AUDIT, get_audit_workbook},
    {"GET", "/v1/player", ACCESS_READ, LANE_STREAM, get_player},

    {"POST", "/v1/erasures", ACCESS_ADMIN, LANE_TABLE, post_erasure},
    {"GET", "/v1/erasures", ACCESS_ADMIN, LANE_SEARCH, get_erasures},

    {"GET", "/v1/key", ACCESS_OPEN, LANE_LOOKUP, get_key},
    {"GET", "/v1/checkpoint", ACCESS_OPEN, LANE_LOOKUP, get_checkpoint},
    {"GET", "/v1/consistency", ACCESS_OPEN, LANE_LOOKUP, get_consistency},

    {"GET", "/", ACCESS_OPEN, LANE_LOOKUP, get_home_page},
    {"GET", "/games/{digest}", ACCESS_OPEN, LANE_SEARCH, get_game_page},
    {"GET", "/games/{digest}/", ACCESS_OPEN, LANE_SEARCH, get_game_page},
    {"GET", "/assets/{name}", ACCESS_OPEN, LANE_LOOKUP, get_asset},

    {"GET", "/healthz", ACCESS_OPEN, LANE_LOOP, get_health},
    {"GET", "/readyz", ACCESS_OPEN, LANE_LOOKUP, get_ready},
    {"GET", "/metrics", ACCESS_READ, LANE_LOOP, get_metrics},
};

const size_t route_count = COUNT_OF(routes);

bool route_matches(const struct route *route, const char *path, const char **argument, size_t *length)
{
    size_t fixed = strcspn(route->path, "{");
    if (strncmp(route->path, path, fixed) != 0)
        return false;
    *argument = path + fixed;
    *length = strcspn(*argument, "/");
    if (!route->path[fixed])
        return !path[fixed];
    return *length && strcmp(strchr(route->path, '}') + 1, *argument + *length) == 0;
}
