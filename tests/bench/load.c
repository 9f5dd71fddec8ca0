/*
 * Usage: load PORT CONNECTIONS FILE [SECONDS]. Sends the file's HTTP requests, each after its length in four bytes, to
 * a daemon on loopback: each once, or round and round for some seconds. Prints the rate and the latencies.
 */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/file.h"
#include "base/instant.h"
#include "base/memory.h"

enum { CONNECTIONS_MAX = 256, READ_SIZE = 65536, PATIENCE_MS = 60000 };

struct load {
    struct buffer requests;
    size_t next;
    double deadline; /* 0: send each once */
    int count, busy;
    int sockets[CONNECTIONS_MAX];
    struct buffer replies[CONNECTIONS_MAX];
    double sent_at[CONNECTIONS_MAX];
    double *latencies;
    size_t answered, capacity;
};

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "load: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static int connect_to(uint16_t port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int socket_fd = socket(AF_INET, SOCK_STREAM, 0);
    require(connect(socket_fd, (struct sockaddr *)&address, sizeof address) == 0, "cannot connect");
    setsockopt(socket_fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return socket_fd;
}

static void send_next(struct load *load, int connection)
{
    double now = monotonic_seconds();
    if (load->deadline > 0)
        load->next %= load->requests.length;
    if (load->deadline > 0 ? now > load->deadline : load->next == load->requests.length)
        return;
    uint32_t length = 0;
    memcpy(&length, load->requests.data + load->next, sizeof length);
    const char *request = load->requests.data + load->next + sizeof length;
    require(file_write_all(load->sockets[connection], request, ntohl(length)), "cannot send");
    load->next += sizeof length + ntohl(length);
    load->sent_at[connection] = now;
    load->busy++;
}

static bool is_whole(const struct buffer *reply)
{
    static const char name[] = "Content-Length:";
    static const char last_chunk[] = "\r\n0\r\n\r\n";
    const char *body = strstr(reply->data, "\r\n\r\n");
    if (!body)
        return false;
    size_t head = (size_t)(body + 4 - reply->data);
    const char *length = memmem(reply->data, head, name, strlen(name));
    if (!length)
        return strcmp(reply->data + reply->length - strlen(last_chunk), last_chunk) == 0;
    return reply->length >= head + strtoul(length + strlen(name), NULL, 10);
}

static void receive(struct load *load, int connection)
{
    struct buffer *reply = &load->replies[connection];
    ssize_t got = read(load->sockets[connection], buffer_room(reply, READ_SIZE), READ_SIZE);
    require(got > 0, "the daemon closed a connection");
    buffer_resize(reply, reply->length + (size_t)got);
    if (!is_whole(reply))
        return;
    require(strncmp(reply->data, "HTTP/1.1 200", strlen("HTTP/1.1 200")) == 0, reply->data);
    load->latencies = grow(load->latencies, &load->capacity, load->answered + 1, sizeof *load->latencies);
    load->latencies[load->answered++] = monotonic_seconds() - load->sent_at[connection];
    buffer_clear(reply);
    load->busy--;
    send_next(load, connection);
}

static int compare_latencies(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    static struct load load;
    struct error error = {0};
    require(argc == 4 || argc == 5, "usage: load PORT CONNECTIONS FILE [SECONDS]");
    require(file_read(argv[3], SIZE_MAX / 2, &load.requests, &error) && load.requests.length, error.text);
    load.count = (int)strtol(argv[2], NULL, 10);
    require(load.count > 0 && load.count <= CONNECTIONS_MAX, "too many connections");
    int watcher = epoll_create1(0);
    for (int i = 0; i < load.count; i++) {
        load.sockets[i] = connect_to((uint16_t)strtol(argv[1], NULL, 10));
        epoll_ctl(watcher, EPOLL_CTL_ADD, load.sockets[i], &(struct epoll_event){.events = EPOLLIN, .data.u32 = i});
    }
    double start = monotonic_seconds();
    load.deadline = argc == 5 ? start + strtod(argv[4], NULL) : 0;
    for (int i = 0; i < load.count; i++)
        send_next(&load, i);
    while (load.busy) {
        struct epoll_event ready[CONNECTIONS_MAX];
        int count = epoll_wait(watcher, ready, CONNECTIONS_MAX, PATIENCE_MS);
        require(count > 0, "no answer");
        for (int i = 0; i < count; i++)
            receive(&load, (int)ready[i].data.u32);
    }
    double seconds = monotonic_seconds() - start;
    qsort(must_exist(load.latencies), load.answered, sizeof *load.latencies, compare_latencies);
    printf("{\"rate\": %f, \"medianMs\": %f, \"p99Ms\": %f}\n", (double)load.answered / seconds,
           1000 * load.latencies[load.answered / 2], 1000 * load.latencies[load.answered * 99 / 100]);
    return EXIT_SUCCESS;
}
