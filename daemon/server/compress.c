#include "server/compress.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static bool accepts_gzip(const char *encodings)
{
    const char *rest = encodings ? strcasestr(encodings, "gzip") : NULL;
    if (!rest)
        return false;
    rest += strlen("gzip");
    rest += strspn(rest, "; ");
    return strncasecmp(rest, "q=", 2) != 0 || strtod(rest + 2, NULL) > 0;
}

static bool gzip(struct buffer *out, const struct buffer *plain)
{
    enum { WITH_GZIP_HEADER = 16, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = (Bytef *)plain->data, .avail_in = (uInt)plain->length};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    stream.avail_out = (uInt)deflateBound(&stream, plain->length);
    stream.next_out = (Bytef *)buffer_room(out, stream.avail_out);
    bool is_whole = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    buffer_resize(out, stream.total_out);
    deflateEnd(&stream);
    return is_whole;
}

void reply_compressed(struct request *request, const char *type, struct buffer *body)
{
    struct buffer packed = {0};
    bool is_packed = accepts_gzip(request_header(request, "Accept-Encoding")) && gzip(&packed, body);
    reply_header(request, "Vary", "Accept-Encoding");
    if (is_packed)
        reply_header(request, "Content-Encoding", "gzip");
    reply(request, HTTP_200_OK, type, is_packed ? &packed : body);
    buffer_free(&packed);
    buffer_free(body);
}
