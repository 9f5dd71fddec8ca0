/* The service manager's protocols, sd_notify(3) and sd_listen_fds(3). With no manager, these do nothing. */
#ifndef JINHUA_SERVER_NOTIFY_H
#define JINHUA_SERVER_NOTIFY_H

enum { FIRST_PASSED_SOCKET = 3 };

int passed_socket_count(void);

/* Sends a state such as "READY=1". */
void notify(const char *state);

/* Shows that the loop is alive, if the time in `*due` has come, and sets the next. */
void notify_watchdog(double *due);

#endif
