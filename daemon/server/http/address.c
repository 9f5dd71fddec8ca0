#include "server/http/address.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { IPV4_OFFSET = 12 };

bool address_parse(const char *text, struct address *address)
{
    struct in6_addr ip = {.s6_addr = {[10] = 0xFF, 0xFF}};
    if (inet_pton(AF_INET, text, ip.s6_addr + IPV4_OFFSET) != 1 && inet_pton(AF_INET6, text, &ip) != 1)
        return false;
    address->ip = ip;
    return true;
}

bool address_parse_with_port(const char *text, struct address *address)
{
    if (address_parse(text, address))
        return true;
    char *bare = *text == '[' ? copy_bytes(text + 1, strcspn(text + 1, "]")) : copy_bytes(text, strcspn(text, ":"));
    bool is_parsed = address_parse(bare, address);
    free(bare);
    return is_parsed;
}

uint64_t address_client(const struct address *address)
{
    uint64_t halves[2];
    memcpy(halves, address->ip.s6_addr, sizeof halves);
    return halves[IN6_IS_ADDR_V4MAPPED(&address->ip) ? 1 : 0];
}

struct address_text address_format(const struct address *address)
{
    struct address_text out;
    if (IN6_IS_ADDR_V4MAPPED(&address->ip))
        inet_ntop(AF_INET, address->ip.s6_addr + IPV4_OFFSET, out.text, sizeof out.text);
    else
        inet_ntop(AF_INET6, &address->ip, out.text, sizeof out.text);
    return out;
}
