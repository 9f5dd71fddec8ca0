/* Plays a signed game between two seats and a host, and verifies it: cc table.c $(pkg-config --cflags --libs jinhua) */
#include <jinhua.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void need(bool is_done, const jinhua_error *error)
{
    if (!is_done) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    jinhua_error error;
    jinhua_key *keys[] = {jinhua_key_generate(), jinhua_key_generate(), jinhua_key_generate()};
    const char *host_key = jinhua_key_public(keys[2]);
    jinhua_seat *seats[] = {jinhua_seat_open(&(jinhua_seat_settings){keys[0], "王芳", "0001", host_key}, &error),
                            jinhua_seat_open(&(jinhua_seat_settings){keys[1], "Lin Wei", "0002", host_key}, &error)};
    need(seats[0] && seats[1], &error);
    char terms[1024];
    snprintf(terms, sizeof terms, "{\"table\": \"example-1\", \"hands\": 2, \"players\": [%s, %s]}",
             jinhua_seat_offer(seats[0]), jinhua_seat_offer(seats[1]));
    jinhua_host *host = jinhua_host_open(&(jinhua_host_settings){keys[2], "Example club"}, terms, jinhua_now(), &error);
    need(host, &error);

    for (int seat = 0; !jinhua_seat_record(seats[0]); seat = !seat) {
        jinhua_host_save(host); /* A real host appends these lines to a file, and syncs it, before it goes on. */
        const char *message = jinhua_host_message(host, seat, jinhua_now());
        need(!message || jinhua_seat_receive(seats[seat], message, NULL, &error), &error);
        const char *move = message ? jinhua_seat_legal_move(seats[seat], 0) : NULL; /* A person would choose. */
        if (move) {
            const char *reply = jinhua_seat_play(seats[seat], move, jinhua_now(), &error);
            need(reply && jinhua_host_receive(host, seat, reply, jinhua_now(), &error), &error);
        }
    }

    bool verified = false;
    const char *record = jinhua_seat_record(seats[0]);
    char *verdict = jinhua_verify(record, strlen(record), host_key, "en", &verified, &error);
    need(verdict, &error);
    fputs(verdict, stdout);
    jinhua_free(verdict);
    jinhua_host_free(host);
    for (int seat = 0; seat < 2; seat++)
        jinhua_seat_free(seats[seat]);
    for (int key = 0; key < 3; key++)
        jinhua_key_free(keys[key]);
    return verified ? EXIT_SUCCESS : EXIT_FAILURE;
}
