#include "replay/report/result_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK_SIZE = 1 << 16
};

struct cursor {
    const char *at;
    const char *end; // at a terminator
};

static bool take(struct cursor *cursor, char wanted)
{
    cursor->at += strspn(cursor->at, " \t\r\n");
    if (*cursor->at != wanted)
        return false;
    cursor->at++;
    return true;
}

// Stops after the first block of what is plainly no JSON object, such as a collection that was named by mistake.
static bool read_text(const char *path, struct buffer *text, struct error *error)
{
    gzFile file = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (file == NULL)
        return error_errno(error, "cannot open it");
    int count;
    do {
        count = gzread(file, buffer_extend(text, BLOCK_SIZE), BLOCK_SIZE);
        text->size -= BLOCK_SIZE - (count > 0 ? (size_t)count : 0);
    } while (count > 0 && take(&(struct cursor){.at = buffer_text(text)}, '{'));
    bool read = count >= 0 || error_errno(error, "cannot read it");
    int status;
    gzerror(file, &status);
    if (status != Z_OK && status != Z_ERRNO)
        read = error_set(error, "its gzip data is damaged or cut short");
    gzclose(file);
    return read;
}

static json_t *take_value(struct cursor *cursor)
{
    json_error_t outcome;
    json_t *value =
        json_loadb(cursor->at, (size_t)(cursor->end - cursor->at), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &outcome);
    if (value != NULL)
        cursor->at += outcome.position;
    return value;
}

// From just after the opening bracket.
static bool skip_array(struct cursor *cursor)
{
    bool in_string = false;
    for (size_t depth = 1; depth > 0; cursor->at++) {
        if (cursor->at == cursor->end)
            return false;
        if (*cursor->at == '\\' && cursor->at + 1 < cursor->end)
            cursor->at++;
        else if (*cursor->at == '"')
            in_string = !in_string;
        else if (!in_string && *cursor->at == '[')
            depth++;
        else if (!in_string && *cursor->at == ']')
            depth--;
    }
    return true;
}

static bool take_member(struct result_file *file, struct cursor *cursor)
{
    json_t *key = take_value(cursor);
    const char *name = json_string_value(key);
    bool taken = name != NULL && take(cursor, ':');
    if (taken && take(cursor, '[')) {
        json_object_set_new(file->arrays, name, json_integer(cursor->at - (const char *)file->text.bytes));
        taken = skip_array(cursor);
    } else if (taken) {
        taken = json_object_set_new(file->head, name, take_value(cursor)) == 0;
    }
    json_decref(key);
    return taken;
}

static bool malformed(const struct result_file *file, const struct cursor *cursor, struct error *error)
{
    return error_set(error, "its JSON is damaged or cut short near byte %td",
                     cursor->at - (const char *)file->text.bytes);
}

bool result_file_open(struct result_file *file, const char *path, struct error *error)
{
    *file = (struct result_file){.head = json_object(), .arrays = json_object()};
    if (!read_text(path, &file->text, error))
        return false;
    const char *text = buffer_text(&file->text);
    struct cursor cursor = {text, text + file->text.size};
    if (!take(&cursor, '{'))
        return error_set(error, file->text.size == 0 ? "it is empty" : "it is not a result that --json wrote");
    if (take(&cursor, '}'))
        return true;
    do {
        if (!take_member(file, &cursor))
            return malformed(file, &cursor, error);
    } while (take(&cursor, ','));
    return (take(&cursor, '}') && take(&cursor, '\0') && cursor.at > cursor.end) || malformed(file, &cursor, error);
}

void result_file_close(struct result_file *file)
{
    buffer_free(&file->text);
    json_decref(file->head);
    json_decref(file->arrays);
    *file = (struct result_file){0};
}

bool result_file_each(const struct result_file *file, const char *key, element_visitor *visit, void *state,
                      struct error *error)
{
    const json_t *start = json_object_get(file->arrays, key);
    if (start == NULL)
        return error_set(error, "it has no array '%s'", key);
    const char *text = (const char *)file->text.bytes;
    struct cursor cursor = {text + json_integer_value(start), text + file->text.size};
    if (take(&cursor, ']'))
        return true;
    do {
        json_t *element = take_value(&cursor);
        if (element == NULL)
            return malformed(file, &cursor, error);
        bool visited = visit(state, element, error);
        json_decref(element);
        if (!visited)
            return error_prefix(error, "in '%s'", key);
    } while (take(&cursor, ','));
    return take(&cursor, ']') || malformed(file, &cursor, error);
}
