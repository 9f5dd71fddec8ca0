#include "server/settings.h"

#include <openssl/err.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/http/listener.h"

static bool tls_failed(const char *setting, const char *path, struct error *error)
{
    unsigned long code = ERR_get_error();
    const char *reason = ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    ERR_clear_error();
    return fail(error, "%s: cannot use %s: %s", setting, printable(path).text, reason ? reason : "it is not PEM");
}

static bool load_tls(struct settings *settings, struct error *error)
{
    const struct config *config = &settings->config;
    SSL_CTX *tls = settings->tls = must_exist(SSL_CTX_new(TLS_server_method()));
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_options(tls, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(tls, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(tls, SSL_SESS_CACHE_OFF);
    /* With an empty pass phrase, an encrypted key is an error instead of a prompt. */
    SSL_CTX_set_default_passwd_cb_userdata(tls, (void *)"");
    ERR_clear_error();
    if (SSL_CTX_use_certificate_chain_file(tls, config->tls_certificate) != 1)
        return tls_failed("tls-certificate", config->tls_certificate, error);
    if (SSL_CTX_use_PrivateKey_file(tls, config->tls_key, SSL_FILETYPE_PEM) != 1 || SSL_CTX_check_private_key(tls) != 1)
        return tls_failed("tls-key", config->tls_key, error);
    return true;
}

struct settings *settings_load(const struct call *call, struct error *error)
{
    struct settings *settings = settings_take(allocate(1, sizeof *settings));
    const struct config *config = &settings->config;
    if (config_load(call, &settings->config, error) && listen_address_check(config->listen, error) &&
        (!config->tls_key || load_tls(settings, error)))
        return settings;
    settings_release(settings);
    return NULL;
}

struct settings *settings_take(struct settings *settings)
{
    settings->users++;
    return settings;
}

void settings_release(struct settings *settings)
{
    if (!settings || --settings->users)
        return;
    SSL_CTX_free(settings->tls);
    config_free(&settings->config);
    free(settings);
}
