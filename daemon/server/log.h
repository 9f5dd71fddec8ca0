/*
 * The daemon's log, on standard error. A thread of its own writes it, so that a reader who falls behind holds up no
 * request; lines are then dropped, and counted.
 */
#ifndef JINHUA_SERVER_LOG_H
#define JINHUA_SERVER_LOG_H

void log_start(void);
void log_stop(void);

/* One line, after the time. Any thread may call it. Users' text must be made printable first. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
