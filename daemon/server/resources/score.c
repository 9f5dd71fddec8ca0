/* The hand calculator. */
#include "render/question.h"
#include "server/resources.h"

enum { QUESTION_MAX = 16 << 10 };

void post_score(struct request *request)
{
    struct json_value *ask = NULL;
    struct question question;
    if (!request_json(request, QUESTION_MAX, &ask))
        return;
    bool is_sound = question_from_json(ask, &question, &request->error);
    json_free(ask);
    if (!is_sound) {
        reply_error(request, HTTP_422_UNPROCESSABLE);
        return;
    }
    struct buffer body = {0};
    struct json_writer json = json_begin(&body);
    json_put_answer(&json, NULL, &question, true);
    json_finish(&json);
    reply(request, HTTP_200_OK, TYPE_JSON, &body);
}
