/* The handlers that the route table names. Each group has a file in resources/. */
#ifndef JINHUA_SERVER_RESOURCES_H
#define JINHUA_SERVER_RESOURCES_H

#include "server/request.h"

request_handler post_games __attribute__((weak));
request_handler post_verify __attribute__((weak));
request_handler get_game __attribute__((weak));
request_handler get_record __attribute__((weak));
request_handler get_games __attribute__((weak));

request_handler get_health __attribute__((weak));
request_handler get_ready __attribute__((weak));
request_handler get_metrics __attribute__((weak));

request_handler get_receipt __attribute__((weak));
request_handler get_key __attribute__((weak));
request_handler get_checkpoint __attribute__((weak));
request_handler get_consistency __attribute__((weak));

request_handler post_ruling __attribute__((weak));
request_handler post_results __attribute__((weak));

request_handler get_events __attribute__((weak));
request_handler get_standings __attribute__((weak));
request_handler post_standings;

request_handler post_table __attribute__((weak));
request_handler get_tables __attribute__((weak));
request_handler get_table __attribute__((weak));
request_handler get_table_json __attribute__((weak));
request_handler get_table_csv __attribute__((weak));
request_handler get_table_html __attribute__((weak));
request_handler get_certificate __attribute__((weak));
request_handler get_bundle __attribute__((weak));

request_handler get_home_page __attribute__((weak));
request_handler get_game_page __attribute__((weak));
request_handler get_asset __attribute__((weak));

request_handler get_replay __attribute__((weak));
request_handler post_replay __attribute__((weak));
request_handler post_score __attribute__((weak));

#endif
