/* The hand calculator. */
#include "render/score_request.h"
#include "server/resources.h"

enum { SCORE_REQUEST_MAX = 16 << 10 };

void post_score(struct request *request)
{
    struct json_value *ask = NULL;
    struct score_request asked;
    if (!request_json(request, SCORE_REQUEST_MAX, &ask))
        return;
    bool is_sound = score_request_from_json(ask, &asked, &request->error);
    json_free(ask);
    if (!is_sound) {
        reply_error(request, HTTP_422_UNPROCESSABLE);
        return;
    }
    struct buffer body = {0};
    struct json_writer json = json_begin(&body);
    json_put_answer(&json, NULL, &asked, true);
    json_finish(&json);
    reply(request, HTTP_200_OK, TYPE_JSON, &body);
}
