/* The handlers that the route table names. They are in resources/. */
#ifndef JINHUA_SERVER_RESOURCES_H
#define JINHUA_SERVER_RESOURCES_H

#include "server/request.h"

request_handler post_games;
request_handler post_verify;
request_handler get_game;
request_handler get_record;
request_handler get_games;

request_handler get_health;
request_handler get_ready;
request_handler get_metrics;

request_handler get_receipt;
request_handler get_key;
request_handler get_checkpoint;
request_handler get_consistency;

request_handler post_ruling;
request_handler post_results;
request_handler post_directive;
request_handler post_results_sheet;
request_handler post_roster_sheet;
request_handler get_counting;

request_handler get_events;
request_handler get_settings;
request_handler post_settings;
request_handler get_standings;
request_handler post_standings;

request_handler post_table;
request_handler get_tables;
request_handler get_table;
request_handler get_table_json;
request_handler get_table_csv;
request_handler get_table_html;
request_handler get_certificate;
request_handler get_bundle;

request_handler get_whoami;
request_handler get_referees;
request_handler post_referee;
request_handler post_revocation;
request_handler get_notes;

request_handler get_table_workbook;
request_handler get_table_files;
request_handler get_links;
request_handler post_link;
request_handler post_link_revocation;
request_handler get_published;
request_handler get_published_rows;
request_handler get_published_files;
request_handler get_published_qr_code;

request_handler get_changes;
request_handler get_audit;
request_handler get_audit_workbook;
request_handler get_player;

request_handler get_home_page;
request_handler get_game_page;
request_handler get_asset;

request_handler get_replay;
request_handler post_replay;
request_handler post_score;

request_handler post_erasure;
request_handler get_erasures;

#endif
