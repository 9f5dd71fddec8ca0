/*
 * jinhua-certificate/1. Tables that people hold are checked against what this folder writes: never change its output.
 * It takes facts from the table, and from elsewhere only spellings that standards fix: JSON, hex, base64 and RFC 3339.
 */
#ifndef JINHUA_CERTIFICATE_V1_LAYOUT_H
#define JINHUA_CERTIFICATE_V1_LAYOUT_H

#include "certificate/layout.h"

extern const struct layout v1_layout;
extern const struct vocabulary v1_words;

#endif
