#include "server/notify.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/instant.h"

/* 0 if the variable is not set. */
static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

int passed_socket_count(void)
{
    return number_in("LISTEN_PID") == getpid() ? (int)number_in("LISTEN_FDS") : 0;
}

void notify(const char *state)
{
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = path ? strlen(path) : 0;
    if (!length || length >= sizeof address.sun_path)
        return;
    memcpy(address.sun_path, path, length + 1);
    if (*path == '@') /* an abstract address */
        address.sun_path[0] = '\0';
    int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (descriptor < 0)
        return;
    sendto(descriptor, state, strlen(state), MSG_NOSIGNAL, (struct sockaddr *)&address,
           (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length));
    close(descriptor);
}

void notify_watchdog(double *due)
{
    double now = monotonic_seconds();
    double limit = (double)number_in("WATCHDOG_USEC") / 1e6;
    long watched = number_in("WATCHDOG_PID");
    if (now < *due || limit <= 0 || (watched && watched != getpid()))
        return;
    notify("WATCHDOG=1");
    *due = now + limit / 3;
}
