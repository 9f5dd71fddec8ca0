#include <stdio.h>

#include "base/hex.h"
#include "commands.h"
#include "record/key.h"

static int run_keygen(struct call *call)
{
    const char *existing = call_value(call, "show");
    const char *path = call_value(call, "output");
    if (!existing == !path) {
        error_set(&call->error, "expected %s", "-o FILE | --show FILE");
        return call_refuse(call);
    }
    struct signer *signer = path ? signer_generate() : signer_load(existing, &call->error);
    bool done = signer && (!path || signer_save(signer, path, &call->error));
    if (done)
        puts(hex_of(signer_key(signer), KEY_SIZE).text);
    signer_free(signer);
    return done ? EXIT_PASSED : call_refuse(call);
}

const struct command keygen_command = {
    .name = "keygen",
    .summary = PHRASE("make a signing key for a host or a player"),
    .description = PHRASE("Writes an Ed25519 key as PKCS#8 PEM that only you can read, never over an existing file.\n"
                          "Prints the public key, which is what others give to --trust."),
    .example = "jinhua keygen -o host.key",
    .options =
        (const struct option_spec[]){
            {"output", "FILE", PHRASE("the file for the new key"), .letter = 'o'},
            {"show", "FILE", PHRASE("print the public key of an existing key file instead")},
            {0},
        },
    .run = run_keygen,
};
