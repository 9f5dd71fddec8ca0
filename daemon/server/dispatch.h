/* From a request that has arrived whole to its route, its checks and its lane. It runs on the loop thread. */
#ifndef JINHUA_SERVER_DISPATCH_H
#define JINHUA_SERVER_DISPATCH_H

struct evhttp_request;

void dispatch_request(struct evhttp_request *http, void *server);

#endif
