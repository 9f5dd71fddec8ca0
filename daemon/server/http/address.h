/* Clients' IP addresses. */
#ifndef JINHUA_SERVER_HTTP_ADDRESS_H
#define JINHUA_SERVER_HTTP_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>

/* An IPv4 address is held in its IPv6 form. */
struct address {
    struct in6_addr ip;
};

bool address_parse(const char *text, struct address *address);

/* The same, with or without a port: 192.0.2.7:443, [2001:db8::7]:443 or [2001:db8::7]. */
bool address_parse_with_port(const char *text, struct address *address);

/* One number for each client: an IPv4 address, or the 64-bit network that an IPv6 subscriber is given whole. */
uint64_t address_client(const struct address *address);

struct address_text {
    char text[INET6_ADDRSTRLEN];
};

struct address_text address_format(const struct address *address);

#endif
