/* What only C can see of the running daemon: its sockets' options, and its datagrams to a service manager. */
#include <arpa/inet.h>
#include <ftw.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "admin/commands.h"
#include "base/file.h"
#include "server/notify.h"
#include "server/work/thread.h"
#include "support.h"

enum { DESCRIPTORS_TO_SEARCH = 256, PATIENCE_SECONDS = 30 };

static char folder[] = "/tmp/jinhua-service-XXXXXX";
static int manager; /* the socket that $NOTIFY_SOCKET names */
static int exit_status = -1;

static void set_up(void)
{
    ck_assert_ptr_nonnull(mkdtemp(folder));
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/notify", folder);
    manager = socket(AF_UNIX, SOCK_DGRAM, 0);
    ck_assert_int_eq(bind(manager, (struct sockaddr *)&address, sizeof address), 0);
    setsockopt(manager, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){PATIENCE_SECONDS}, sizeof(struct timeval));
    setenv("NOTIFY_SOCKET", address.sun_path, 1);
    unsetenv("JINHUA_DATABASE");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void tear_down(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void *run_daemon(void *context)
{
    char *data = path_join(folder, "data");
    char *arguments[] = {"jinhuad", "--data", data, "--listen", "127.0.0.1:0", "--quiet", NULL};
    exit_status = program_run(&daemon_program, COUNT_OF(arguments) - 1, arguments);
    free(data);
    return context;
}

/* Skips what the watchdog sends meanwhile. */
static void expect_notice(const char *expected)
{
    char notice[64];
    do {
        memset(notice, 0, sizeof notice);
        ck_assert_int_gt(recv(manager, notice, sizeof notice - 1, 0), 0);
    } while (strcmp(notice, expected) != 0 && strcmp(notice, "WATCHDOG=1") == 0);
    ck_assert_str_eq(notice, expected);
}

/* A connection to the listener, on which one request has been answered. */
static int ask_health(int listener)
{
    static const char request[] = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n";
    struct sockaddr_in address;
    char reply[512] = "";
    int client = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    ck_assert_int_eq(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert(file_write_all(client, request, strlen(request)));
    ck_assert_int_gt(read(client, reply, sizeof reply - 1), 0);
    ck_assert_ptr_eq(strstr(reply, "HTTP/1.1 200"), reply);
    return client;
}

static pid_t start_with_socket(int listener)
{
    pid_t child = fork();
    if (child)
        return child;
    char pid[DECIMAL_MAX];
    snprintf(pid, sizeof pid, "%d", getpid());
    setenv("LISTEN_PID", pid, 1);
    setenv("LISTEN_FDS", "1", 1);
    setenv("WATCHDOG_USEC", "300000", 1);
    dup2(listener, FIRST_PASSED_SOCKET);
    run_daemon(NULL);
    _exit(exit_status);
}

START_TEST(it_serves_on_a_passed_socket_and_tells_the_manager)
{
    /* Like systemd's, this socket blocks. */
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    ck_assert(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 1) == 0);
    pid_t daemon = start_with_socket(listener);
    ck_assert_int_gt(daemon, 0);
    expect_notice("READY=1");
    ask_health(listener);
    expect_notice("WATCHDOG=1");
    expect_notice("WATCHDOG=1");
    kill(daemon, SIGTERM);
    expect_notice("STOPPING=1");
    ck_assert(waitpid(daemon, &exit_status, 0) == daemon && exit_status == 0);
}
END_TEST

/* This process's first socket that has the option set, or -1. */
static int socket_with(int level, int option)
{
    for (int descriptor = FIRST_PASSED_SOCKET; descriptor < DESCRIPTORS_TO_SEARCH; descriptor++) {
        int value = 0;
        if (getsockopt(descriptor, level, option, &value, &(socklen_t){sizeof value}) == 0 && value)
            return descriptor;
    }
    return -1;
}

START_TEST(replies_do_not_wait_for_acknowledgements)
{
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &term, NULL);
    pthread_t daemon = thread_start("daemon", run_daemon, NULL);
    expect_notice("READY=1");
    ck_assert_int_eq(socket_with(IPPROTO_TCP, TCP_NODELAY), -1);
    ask_health(socket_with(SOL_SOCKET, SO_ACCEPTCONN));
    ck_assert_int_ne(socket_with(IPPROTO_TCP, TCP_NODELAY), -1);
    kill(getpid(), SIGTERM);
    pthread_join(daemon, NULL);
    ck_assert_int_eq(exit_status, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, it_serves_on_a_passed_socket_and_tells_the_manager);
    tcase_add_test(tests, replies_do_not_wait_for_acknowledgements);
}
