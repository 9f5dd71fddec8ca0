/* What the daemon and the tool both know of tokens. */
#ifndef JINHUA_BASE_TOKEN_H
#define JINHUA_BASE_TOKEN_H

/* A referee's token starts so. Only such a token is looked up in the store, or has a name to ask for. */
#define REFEREE_TOKEN_PREFIX "referee-"

#endif
