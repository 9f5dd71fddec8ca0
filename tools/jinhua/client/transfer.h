/* What client.c, transfer.c and attempt.c share. */
#ifndef JINHUA_TOOL_CLIENT_TRANSFER_H
#define JINHUA_TOOL_CLIENT_TRANSFER_H

#include <curl/curl.h>
#include <stdio.h>
#include <sys/queue.h>

#include "client/client.h"
#include "client/endpoint.h"

struct client {
    const struct wording *wording;
    struct endpoint server;
    struct buffer authorization; /* the header's value, or empty */
    bool has_been_answered;
    CURLM *connections;
    LIST_HEAD(, transfer) transfers;
};

/* Where a body with status 200 goes, in place of the reply's buffer. */
struct download {
    FILE *file;
    int write_error; /* an errno, or 0 */
};

/* One sending of a request to one address. */
struct attempt {
    CURL *handle; /* NULL unless it is under way */
    struct curl_slist *headers;
    bool may_have_arrived;
    curl_off_t bytes_moved; /* of the bodies, both ways */
    double silent_since;

    /* Once it has ended. */
    struct client_reply reply;
    double retry_after;
    char *location; /* where a redirect leads, or NULL */
    CURLcode failure;
    bool is_wrong_name; /* the certificate is trusted, but is for another host */
    char cause[CURL_ERROR_SIZE];
};

/* A request, through all its retries and redirects. */
struct transfer {
    struct client *client;
    struct client_request request;
    struct download *download; /* may be NULL */
    struct endpoint endpoint;  /* where the next attempt goes */
    struct attempt attempt;
    int redirects;
    const char *redirect_refusal; /* why the last redirect was not followed */
    double failing_since, pause, next_attempt_at;
    bool is_done;
    LIST_ENTRY(transfer) siblings;
};

/* As client_start, with a download or NULL. */
struct transfer *transfer_start(struct client *client, const struct client_request *request, struct download *download);

/* Whether the request is safe to send again after it may have been carried out. */
bool transfer_is_repeatable(const struct transfer *transfer);

/* Hands the request to libcurl, and forgets the attempt before. The handle's private pointer is the transfer. */
void attempt_begin(struct transfer *transfer);

/* Takes the request back from libcurl, and notes how it went. */
void attempt_end(struct transfer *transfer, CURLcode result);
void attempt_free(struct attempt *attempt);

#endif
