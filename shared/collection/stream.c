#include "shared/collection/stream.h"

#include <errno.h>

#include "shared/collection/run_tail.h"
#include "shared/support/files.h"
#include "shared/support/program.h"

bool archive_recognize(const uint8_t magic[ARCHIVE_MAGIC_SIZE])
{
    return memcmp(magic, "PK\3\4", ARCHIVE_MAGIC_SIZE) == 0 || memcmp(magic, "PK\5\6", ARCHIVE_MAGIC_SIZE) == 0;
}

// zip_open takes no long path on Windows, and zip_fdopen would leave the file open in every child.
zip_t *archive_open(const char *path, struct error *error)
{
    FILE *file = file_open_stream(path, "r");
    if (file == NULL) {
        error_errno(error, "cannot read the zip %s", path);
        return NULL;
    }
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_filep_create(file, 0, -1, &cause);
    zip_t *archive = source != NULL ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (archive == NULL) {
        error_set(error, "cannot read the zip %s: %s", path,
                  zip_error_code_zip(&cause) == ZIP_ER_NOZIP ? "its directory is missing, so it may be cut short"
                                                             : zip_error_strerror(&cause));
        if (source != NULL)
            zip_source_free(source);
        else
            fclose(file);
    }
    zip_error_fini(&cause);
    return archive;
}

static bool open_member(struct stream *stream, zip_t *archive, struct error *error)
{
    const struct input *input = stream->input;
    zip_stat_t facts;
    if (zip_stat_index(archive, input->zip_index, 0, &facts) == 0) {
        stream->size = facts.size;
        stream->member = zip_fopen_index(archive, input->zip_index, 0);
    }
    return stream->member != NULL || error_set(error, "cannot read %s: %s", input->name, zip_strerror(archive));
}

static bool read_member(zip_t *archive, const char *name, struct buffer *to, size_t limit)
{
    zip_file_t *member = zip_fopen(archive, name, 0);
    errno = zip_name_locate(archive, name, 0) < 0 ? ENOENT : EIO;
    if (member == NULL)
        return false;
    zip_int64_t count = zip_fread(member, buffer_extend(to, limit), limit);
    to->size = count > 0 ? (size_t)count : 0;
    zip_fclose(member);
    return count >= 0;
}

// Reads RUN.pending into the tail. True when it lies beside a RUN.mc.gz, which cannot be continued.
static bool read_pending(struct stream *stream, zip_t *archive)
{
    const struct input *input = stream->input;
    const char *name = input->kind == INPUT_ZIP_MEMBER ? zip_get_name(archive, input->zip_index, 0) : input->path;
    bool is_compressed = name != NULL && path_ends_with(name, ".mc.gz");
    if (name == NULL || input->kind == INPUT_PIPE ||
        !(is_compressed || input->kind == INPUT_PENDING || path_ends_with(name, ".mc")))
        return false;
    char *run = is_compressed ? path_with_suffix(name, "") : must_duplicate(name);
    char *path = path_with_suffix(run, PENDING_SUFFIX);
    bool is_zipped = input->kind == INPUT_ZIP_MEMBER;
    // Where RUN.mc is still there, they are its own.
    bool is_copy = is_compressed && (is_zipped ? zip_name_locate(archive, run, 0) >= 0 : system_file_exists(run));
    bool is_read = is_copy || (is_zipped ? read_member(archive, path, &stream->tail, sizeof(struct pending_file))
                                         : file_read_whole(path, &stream->tail, sizeof(struct pending_file)));
    if (!is_read && errno != ENOENT && errno != ENAMETOOLONG && errno != EFBIG)
        error_errno(&stream->loss, "cannot read %s", path);
    free(path);
    free(run);
    return is_compressed;
}

static bool open_file(struct stream *stream, struct error *error)
{
    const struct input *input = stream->input;
    stream->file = strcmp(input->path, "-") == 0 ? file_duplicate(STDIN_FILENO) : file_open(input->path, FILE_TO_READ);
    stream->ended = stream->file < 0 && input_was_withdrawn(input->path);
    if (stream->ended)
        return true;
    struct file_facts facts;
    if (stream->file < 0 || !file_examine(stream->file, &facts))
        return error_errno(error, "cannot read %s", input->name);
    if (input->kind == INPUT_FILE)
        stream->size = facts.size;
    else if (terminal_kind(stream->file) != NULL)
        return error_set(error, "%s is a terminal, not a collection", input->name);
    return true;
}

bool stream_open(struct stream *stream, const struct input *input, zip_t *archive, struct error *error)
{
    *stream = (struct stream){.input = input, .file = -1};
    bool is_compressed = read_pending(stream, archive);
    if (!(input->kind == INPUT_ZIP_MEMBER ? open_member(stream, archive, error) : open_file(stream, error)))
        return false;
    run_tail_extract(&stream->tail, is_compressed || input->kind == INPUT_PENDING ? RUN_IS_ABSENT : stream->size,
                     &stream->loss);
    if (is_compressed && stream->tail.size > 0) {
        error_set(&stream->loss, "more contexts are in the run's " PENDING_SUFFIX " file: gunzip this one to get them");
        stream->tail.size = 0;
    }
    stream->size += stream->tail.size;
    return true;
}

static ssize_t read_stored(struct stream *stream, uint8_t *to, size_t size)
{
    uint64_t left = stream->size > stream->position ? stream->size - stream->position : 0;
    if (left > 0 && left <= stream->tail.size) {
        size = left < size ? (size_t)left : size;
        memcpy(to, stream->tail.bytes + (stream->tail.size - left), size);
        return (ssize_t)size;
    }
    if (stream->input->kind == INPUT_ZIP_MEMBER)
        return zip_fread(stream->member, to, size);
    if (stream->input->kind == INPUT_PIPE)
        return file_read_some(stream->file, to, size);
    left -= left > 0 ? stream->tail.size : 0;
    return file_read_some_at(stream->file, to, left < size ? (size_t)left : size, stream->position);
}

enum flow stream_read(void *source, uint8_t *to, size_t *size, struct error *error)
{
    struct stream *stream = source;
    size_t room = *size;
    *size = 0;
    if (stream->ended)
        return FLOW_END;
    ssize_t count = read_stored(stream, to, room);
    if (count > 0) {
        *size = (size_t)count;
        stream->position += *size;
        return FLOW_BYTES;
    }
    stream->ended = true;
    if (count < 0 && stream->member != NULL) {
        error_set(error, "the zip is corrupt (%s)", zip_file_strerror(stream->member));
        return FLOW_GAP;
    }
    if (count < 0) {
        error_errno(error, "cannot read %s", stream->input->name);
        return FLOW_FAILED;
    }
    if (stream->position >= stream->size) {
        error_set(error, "%s", stream->loss.text);
        return stream->loss.text[0] != '\0' ? FLOW_GAP : FLOW_END;
    }
    error_set(error, stream->member ? "the zip is cut short" : "the file shrank while it was being read");
    return FLOW_GAP;
}

void stream_seek(struct stream *stream, uint64_t position)
{
    stream->position = position;
    stream->ended = false;
}

void stream_close(struct stream *stream)
{
    if (stream->member != NULL)
        zip_fclose(stream->member);
    if (stream->file >= 0)
        close(stream->file);
    buffer_free(&stream->tail);
    *stream = (struct stream){.file = -1};
}
