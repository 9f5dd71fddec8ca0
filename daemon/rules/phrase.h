#ifndef JINHUA_RULES_PHRASE_H
#define JINHUA_RULES_PHRASE_H

/* Marks English text in a table as needing a translation; whoever shows it calls translate(). */
#define PHRASE(english) english

#endif
