#include "server/work/mailbox.h"

#include <event2/event.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/memory.h"

struct mailbox {
    pthread_mutex_t lock;
    struct exchange_queue posted;
    int bell;
    struct event *event;
    void (*receive)(struct exchange *exchange);
};

static void on_bell(evutil_socket_t bell, short what, void *context)
{
    (void)what;
    struct mailbox *mailbox = context;
    eventfd_t rings = 0;
    eventfd_read(bell, &rings);
    pthread_mutex_lock(&mailbox->lock);
    struct exchange *next = STAILQ_FIRST(&mailbox->posted);
    STAILQ_INIT(&mailbox->posted);
    pthread_mutex_unlock(&mailbox->lock);
    while (next) {
        struct exchange *exchange = next;
        next = STAILQ_NEXT(exchange, link);
        mailbox->receive(exchange);
    }
}

struct mailbox *mailbox_new(struct event_base *base, void (*receive)(struct exchange *exchange))
{
    struct mailbox *mailbox = allocate(1, sizeof *mailbox);
    pthread_mutex_init(&mailbox->lock, NULL);
    STAILQ_INIT(&mailbox->posted);
    mailbox->receive = receive;
    mailbox->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    mailbox->event =
        must_exist(mailbox->bell < 0 ? NULL : event_new(base, mailbox->bell, EV_READ | EV_PERSIST, on_bell, mailbox));
    event_add(mailbox->event, NULL);
    return mailbox;
}

void mailbox_free(struct mailbox *mailbox)
{
    event_free(mailbox->event);
    close(mailbox->bell);
    pthread_mutex_destroy(&mailbox->lock);
    free(mailbox);
}

void mailbox_post(struct mailbox *mailbox, struct exchange *exchange)
{
    pthread_mutex_lock(&mailbox->lock);
    bool is_first = STAILQ_EMPTY(&mailbox->posted);
    STAILQ_INSERT_TAIL(&mailbox->posted, exchange, link);
    pthread_mutex_unlock(&mailbox->lock);
    if (is_first)
        eventfd_write(mailbox->bell, 1);
}
