/* Files that are built into the programs. Make runs the compiler at the top of the tree. */
#ifndef JINHUA_BASE_EMBED_H
#define JINHUA_BASE_EMBED_H

#define EMBEDDED_FILE(path) ".incbin \"" path "\"\n"

/* Defines `name` as the bytes of one or more EMBEDDED_FILEs, one after another, and then a NUL. */
#define EMBED(name, files)     \
    extern const char(name)[]; \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ":\n" files ".byte 0\n.popsection")

/* The catalogue that the Makefile compiles from a folder of .po files, for a `struct wording`. */
#define EMBED_CATALOGUE(name, folder) EMBED(name, EMBEDDED_FILE(OBJECT_FOLDER "/" folder ".mo"))

#endif
