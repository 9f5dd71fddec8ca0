/* Each round of `jinhua host` reads what is waiting, answers it, syncs the journal once, and only then speaks. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "commands.h"
#include "host/archive.h"
#include "host/used_ids.h"
#include "live/common.h"

/* Enough lines to share a sync among, and few enough that the first is answered within tens of milliseconds. */
enum { ROUND_BYTES = 64 << 10, ROUND_REPLY_BYTES = 4 << 20 };

enum { BUSY_ROUNDS_MAX = 64, LONGEST_WAIT_MS = 60000, KEEP_DAYS_MAX = 36500 };

struct service {
    struct host_folder folder;
    struct sessions sessions;
    struct record_archive archive;
    struct error *error;
    double clock_offset;
    struct buffer input;
    bool skips_line; /* the rest of one that was refused for its length */
    bool has_input;
};

/* The time of day at the start, moved on by a clock that never steps: setting the system's must time nobody out. */
static int64_t now_of(const struct service *service)
{
    return (int64_t)(service->clock_offset + monotonic_seconds() * 1000);
}

static bool find_record(void *context, const char *id, struct record *record)
{
    const struct service *service = context;
    char *path = record_path(service->folder.records_path, id);
    struct buffer text = {0};
    bool is_found = record_file_read(path, &text, record, &(struct error){0});
    buffer_free(&text);
    free(path);
    return is_found;
}

static bool was_used(void *context, const char *id)
{
    const struct service *service = context;
    return id_was_used(service->folder.records_path, id);
}

static bool speak(struct service *service)
{
    struct buffer *replies = &service->sessions.replies;
    bool is_said = file_write_all(STDOUT_FILENO, replies->data, replies->length);
    buffer_clear(replies);
    return is_said || fail(service->error, "cannot write the output: %s", strerror(errno));
}

/* A game is closed only after its `finished` has been said, and that line is then kept: see host/notices.h. */
static bool finish_round(struct service *service)
{
    struct sessions *sessions = &service->sessions;
    struct buffer stored = {0};
    queue_take(&service->archive.stored, &stored);
    queue_take(&service->archive.replies, &sessions->replies);
    bool is_done = host_folder_commit(&service->folder, sessions, service->error) && speak(service);
    for (size_t at = 0; is_done && at < stored.length;) {
        const char *id = stored.data + at;
        const char *line = id + strlen(id) + 1;
        sessions_finish(sessions, id, line);
        at += strlen(id) + strlen(line) + 2;
    }
    buffer_free(&stored);
    if (is_done && sessions->finished_count) {
        queue_add(&service->archive.records, sessions->finished, sessions->finished_count * sizeof *sessions->finished);
        sessions->finished_count = 0;
    }
    return is_done;
}

/* A short line can ask for a whole game, so a round also ends when its replies have grown large. */
static bool handle_line(struct service *service, const char *line, const char *end)
{
    if (service->skips_line)
        return true;
    sessions_handle(&service->sessions, line, (size_t)(end - line), now_of(service));
    return service->sessions.replies.length < ROUND_REPLY_BYTES || finish_round(service);
}

static bool handle_input(struct service *service)
{
    struct buffer *input = &service->input;
    const char *line = input->data, *end = line + input->length;
    for (const char *feed; (feed = memchr(line, '\n', (size_t)(end - line))); line = feed + 1) {
        if (!handle_line(service, line, feed))
            return false;
        service->skips_line = false;
    }
    bool cannot_wait = end - line > REQUEST_LINE_MAX || !service->has_input;
    if (cannot_wait && !handle_line(service, line, end))
        return false;
    service->skips_line |= cannot_wait;
    buffer_drop_front(input, service->skips_line ? input->length : (size_t)(line - input->data));
    return true;
}

/* A pipe or a socket says how much is still in it. A file or a terminal has taken all that was written. */
static bool has_unread_output(void)
{
    struct stat output;
    int unread = 0;
    if (fstat(STDOUT_FILENO, &output) == 0 && (S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode)))
        ioctl(STDOUT_FILENO, S_ISFIFO(output.st_mode) ? FIONREAD : TIOCOUTQ, &unread);
    return unread > 0;
}

static bool read_input(struct service *service)
{
    ssize_t got = read(STDIN_FILENO, buffer_room(&service->input, ROUND_BYTES), ROUND_BYTES);
    if (got < 0)
        return errno == EINTR || errno == EAGAIN || file_failed("-", service->error);
    buffer_resize(&service->input, service->input.length + (size_t)got);
    service->has_input = got > 0;
    if (service->has_input && service->sessions.notices.count && !has_unread_output())
        notices_heard_from_server(&service->sessions, now_of(service));
    return handle_input(service);
}

static bool wait_for_input(const struct service *service)
{
    struct pollfd sources[] = {
        {.fd = STDIN_FILENO, .events = POLLIN},
        {.fd = service->archive.replies.descriptor, .events = POLLIN},
        {.fd = service->archive.stored.descriptor, .events = POLLIN},
    };
    int64_t wait = service->sessions.journal.length ? 0 : service->sessions.wake_at - now_of(service);
    poll(sources, COUNT_OF(sources), wait < 0 ? 0 : wait < LONGEST_WAIT_MS ? (int)wait : LONGEST_WAIT_MS);
    return sources[0].revents != 0;
}

/* Waiting input goes before the clocks, so that a host that was held up does not time out seats that moved in time. */
static bool serve(struct service *service)
{
    for (int busy_rounds = 0; finish_round(service);) {
        if (!service->has_input)
            return true;
        bool is_busy = wait_for_input(service);
        if (is_busy && !read_input(service))
            return false;
        busy_rounds = is_busy ? (busy_rounds + 1) % BUSY_ROUNDS_MAX : 0;
        if (busy_rounds == 0)
            sessions_tick(&service->sessions, now_of(service));
    }
    return false;
}

static int serve_with_archive(struct service *service, struct call *call)
{
    if (!record_archive_start(&service->archive, service->error))
        return call_refuse(call);
    bool is_served = serve(service);
    bool has_stopped = record_archive_stop(&service->archive);
    /* One round says which records are stored, and the next journals that their games are closed. */
    for (int round = 0; round < 2; round++)
        is_served = is_served && finish_round(service);
    int status = is_served ? EXIT_PASSED : call_refuse(call);
    if (!has_stopped)
        _exit(status);
    record_archive_free(&service->archive);
    return status;
}

static bool prepare(struct service *service, struct call *call)
{
    const char *name = call_has(call, "name") ? call_value(call, "name") : "jinhua host";
    if (!text_check(name, strlen(name), &call->error))
        return fail_at(&call->error, "--%s", "name");
    if (!call_integer(call, "keep-days", 1, KEEP_DAYS_MAX, &service->archive.keep_days))
        return false;
    if (!call_needs(call, "prune-to", "keep-days") || !call_needs(call, "token-file", "server"))
        return false;
    if (call_has(call, "server") && !(service->archive.client = client_open(call)))
        return false;
    if (!host_folder_open(&service->folder, call))
        return false;
    service->sessions =
        (struct sessions){.venue = {.signer = service->folder.signer, .name = name, .wording = call->wording},
                          .find_record = find_record,
                          .was_used = was_used,
                          .context = service};
    return host_folder_restore(&service->folder, &service->sessions, now_of(service), &call->error);
}

static int run(struct call *call)
{
    signal(SIGPIPE, SIG_IGN);
    struct service service = {
        .folder = {.lock = -1, .journal = -1},
        .archive = {.folder = &service.folder, .wording = call->wording, .prune_to = call_value(call, "prune-to")},
        .error = &call->error,
        .clock_offset = (double)instant_milliseconds(instant_now()) - monotonic_seconds() * 1000,
        .has_input = true,
    };
    int status = prepare(&service, call) ? serve_with_archive(&service, call) : call_refuse(call);
    if (service.archive.client)
        client_close(service.archive.client);
    buffer_free(&service.input);
    sessions_free(&service.sessions);
    host_folder_close(&service.folder);
    return status;
}

const struct command host_command = {
    .name = "host",
    .summary = PHRASE("run live tables for a game server, over JSON Lines on standard input and output"),
    .description =
        PHRASE("The game server opens tables, and carries messages between them and the seats. The host deals,\n"
               "checks each move, keeps the clocks and settles. It writes its journal before it speaks, so\n"
               "after a crash the same command goes on with every table. Its first line gives its public key.\n"
               "It stops at the end of its input. The integration guide lists the messages."),
    .example = "echo '{\"type\": \"status\"}' | jinhua host --data tables",
    .options =
        (const struct option_spec[]){
            {"data", "DIR", PHRASE("the folder for the journal; made if it is missing"), .required = true},
            {"host-key", "FILE", PHRASE("the host's key; by default host.key in that folder, made at the first start")},
            {"name", "NAME", PHRASE("the host's name in each record")},
            {"records", "DIR", PHRASE("where finished games go; by default records in that folder")},
            {"keep-days", "N", PHRASE("remove games from the records folder after this many days; by default never")},
            {"prune-to", "DIR", PHRASE("first write the games to this folder, as .jsonl.zst files")},
            {"server", "URL", PHRASE("also upload each finished game to this daemon, until it is stored"),
             .environment = "JINHUA_SERVER"},
            {"token-file", "FILE", PHRASE("the file that holds the daemon's upload token, if it asks for one"),
             .environment = "JINHUA_TOKEN_FILE"},
            {0},
        },
    .run = run,
};
