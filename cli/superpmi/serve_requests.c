// -streaming. Every request is answered, even a malformed one or one that crashes the JIT, so no client is left
// waiting.
#include <ctype.h>
#include <errno.h>

#include "cli/superpmi/session.h"
#include "shared/support/files.h"

// Not the exit statuses: there a miss is 3.
enum reply {
    REPLY_SUCCESS = 0,
    REPLY_ERROR = 1,
    REPLY_MISS = 2,
};

struct server {
    struct session session;
    enum reply reply;
};

static void do_nothing(void *state, const struct context *context, struct buffer *result)
{
    (void)state, (void)context, (void)result;
}

static bool stop_at_first_context(void *state, const struct work_result *work)
{
    (void)state;
    return work->status == WORK_DAMAGED;
}

// So that a wrong JIT is refused before the first request.
static enum pool_ending load_jit(struct session *session, struct error *error)
{
    const struct pool_options *options = &session->arguments->pool;
    if (!inputs_can_be_read_twice(&options->inputs)) {
        error_set(error, "-streaming needs a collection that it can read again, not a pipe");
        return POOL_FAILED;
    }
    struct pool_job job = session_job(session);
    job.run = do_nothing;
    job.receive = stop_at_first_context;
    return pool_run(options, &job, error);
}

static bool receive(void *state, const struct work_result *work)
{
    struct server *server = state;
    struct replayed replayed;
    enum side_status status = session_report(&server->session, work, &replayed);
    server->reply = status == STATUS_OK ? REPLY_SUCCESS : status == STATUS_MISSING ? REPLY_MISS : REPLY_ERROR;
    return true;
}

static bool parse_request(char *line, uint64_t *number, struct jit_settings *settings, struct error *error)
{
    char *rest = line;
    errno = 0;
    *number = isdigit((unsigned char)line[0]) ? strtoull(line, &rest, 10) : 0;
    rest += strspn(rest, " \t");
    if (*number == 0 || errno != 0 || (*rest != '\0' && *rest != '!'))
        return error_set(error, "a request is NUMBER{!NAME=VALUE}, not '%s'", line);
    for (rest = *rest == '!' ? rest + 1 : NULL; rest != NULL;) {
        const char *option = strsep(&rest, "!");
        if (!jit_settings_add(settings, option, true))
            return error_set(error, "an option in a request is NAME=VALUE, not '%s'", option);
    }
    return true;
}

static bool compile(struct server *server, uint64_t number, struct error *error)
{
    struct pool_options options = server->session.arguments->pool;
    options.selection = (struct selection){.has_numbers = true, .numbers = {&(struct range){number, number}, 1, 1}};
    struct pool_job job = session_job(&server->session);
    job.receive = receive;
    return pool_run(&options, &job, error) == POOL_FINISHED;
}

static void answer(struct server *server, char *line)
{
    struct session *session = &server->session;
    struct jit_settings *settings = &session->arguments->settings[SIDE_BASE];
    size_t lasting_options = settings->options.count;
    uint64_t number;
    struct error error;
    server->reply = REPLY_ERROR;
    bool parsed = parse_request(line, &number, settings, &error);
    session->replayer.settings[SIDE_BASE] = *settings;
    if (parsed && compile(server, number, &error))
        session_warn_of_options(session, SIDE_BASE, lasting_options);
    else
        log_error("%s", error.text);
    jit_settings_truncate(settings, lasting_options);
    printf("[streaming] Done. Status=%d\n", server->reply);
    fflush(NULL);
}

static char *trim(char *line)
{
    size_t length = strlen(line);
    while (length > 0 && isspace((unsigned char)line[length - 1]))
        line[--length] = '\0';
    return line + strspn(line, " \t");
}

static void serve(struct server *server, FILE *requests)
{
    char *storage = NULL;
    size_t capacity = 0;
    while (!ferror(stdout) && getline(&storage, &capacity, requests) >= 0) {
        char *line = trim(storage);
        if (line[0] == '\0' || strcmp(line, "0") == 0 || strcasecmp(line, "quit") == 0)
            break;
        if (line[0] != '#')
            answer(server, line);
    }
    free(storage);
}

static enum pool_ending open_and_serve(struct server *server, struct arguments *arguments, struct error *error)
{
    if (!session_open(&server->session, arguments, error))
        return POOL_FAILED;
    enum pool_ending ending = load_jit(&server->session, error);
    if (ending != POOL_FINISHED)
        return ending;
    session_warn_of_options(&server->session, SIDE_BASE, 0);
    const char *path = arguments->requests_path;
    FILE *requests = strcasecmp(path, "stdin") == 0 ? stdin : file_open_stream(path, "r");
    if (requests != NULL)
        serve(server, requests);
    bool was_read = (requests != NULL && !ferror(requests)) || error_errno(error, "cannot read requests from %s", path);
    if (requests != NULL && requests != stdin)
        fclose(requests);
    return was_read ? POOL_FINISHED : POOL_FAILED;
}

int serve_requests(struct arguments *arguments)
{
    static struct server server;
    struct error error;
    enum pool_ending ending = open_and_serve(&server, arguments, &error);
    if (ending != POOL_FINISHED)
        log_error("%s", error.text);
    return session_close(&server.session, (int)ending);
}
