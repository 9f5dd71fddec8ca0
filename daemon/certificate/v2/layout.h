/* jinhua-certificate/2, which new tables get. Live standings are written in its words too. */
#ifndef JINHUA_CERTIFICATE_V2_LAYOUT_H
#define JINHUA_CERTIFICATE_V2_LAYOUT_H

#include "certificate/layout.h"

extern const struct layout v2_layout;
extern const struct vocabulary v2_words;

#endif
