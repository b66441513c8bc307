// Finds the very text that was compiled: inside the PDB, at the compiler's path, or by its name under --symbols.
#include <limits.h>
#include <stdio.h>

#include "shared/base/list_file.h"
#include "shared/support/files.h"
#include "shared/support/text.h"
#include "shared/symbols/internal.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    SOURCE_SIZE_LIMIT = 64 << 20
};

static bool read_embedded(const struct pdb_document *document, struct buffer *text)
{
    struct span stored = document->embedded;
    if (stored.size < sizeof(uint32_t))
        return false;
    if (load_u32(stored.bytes) == 0)
        buffer_append(text, stored.bytes + sizeof(uint32_t), stored.size - sizeof(uint32_t));
    return (load_u32(stored.bytes) == 0 || symbols_inflate(stored, text)) &&
           checksum_matches(document->algorithm, document->checksum, text);
}

// Git changes line ends from one system to another, which moves no line.
static bool matches_with_line_ends(const struct pdb_document *document, const struct buffer *text, const char *end)
{
    struct buffer converted = {0};
    for (size_t at = 0; at < text->size; at++) {
        if (text->bytes[at] == '\n')
            buffer_append(&converted, end, strlen(end));
        else if (text->bytes[at] != '\r' || at + 1 == text->size || text->bytes[at + 1] != '\n')
            buffer_append(&converted, &text->bytes[at], 1);
    }
    bool matches = checksum_matches(document->algorithm, document->checksum, &converted);
    buffer_free(&converted);
    return matches;
}

// Not a device, or a file of the kernel's that claims no size.
static bool is_ordinary_file(const char *path)
{
    struct file_facts facts;
    return path_examine(path, &facts) && facts.is_regular && facts.size > 0 && facts.size <= SOURCE_SIZE_LIMIT;
}

// The path comes from someone else's file.
static bool may_be_source(const struct module_symbols *module, const char *path)
{
    return path_is_trusted(path, module->pdb_path, &module->symbols->places) && is_ordinary_file(path);
}

static bool read_copy(const struct module_symbols *module, const struct pdb_document *document, const char *path,
                      struct buffer *text)
{
    text->size = 0;
    return may_be_source(module, path) && file_read_whole(path, text, SOURCE_SIZE_LIMIT) &&
           (checksum_matches(document->algorithm, document->checksum, text) ||
            matches_with_line_ends(document, text, "\n") || matches_with_line_ends(document, text, "\r\n"));
}

// The bytes of the line end at `at`, or 0. C# and Visual Basic count Unicode's too.
static size_t line_end_size(const char *at, enum source_language language)
{
    static const char *const ends[] = {"\r\n", "\n", "\r", "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    for (size_t i = 0; i < (language == LANGUAGE_F_SHARP ? 2 : COUNT_OF(ends)); i++)
        if (*at == ends[i][0] && strncmp(at, ends[i], strlen(ends[i])) == 0)
            return strlen(ends[i]);
    return 0;
}

static bool decode(struct buffer *bytes)
{
    buffer_text(bytes);
    return text_to_utf8((char **)&bytes->bytes, &bytes->size, &(struct error){0});
}

static void split_lines(struct text_list *lines, enum source_language language, const struct buffer *bytes)
{
    const char *at = (const char *)bytes->bytes;
    const char *end = at + bytes->size;
    at += strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    for (; at < end; at += line_end_size(at, language)) {
        const char *line = at;
        while (at < end && line_end_size(at, language) == 0)
            at++;
        struct buffer safe = {0};
        text_append_safe_lines(&safe, line, (size_t)(at - line));
        text_list_take(lines, (char *)buffer_text(&safe));
    }
}

// Whether the file's folder has the name that it had for the compiler, if that path has one below its root.
static bool is_in_like_folder(const char *path, const char *copy)
{
    const char *from = path + strlen(path);
    const char *at = copy + strlen(copy);
    for (unsigned slashes = 0; slashes < 2 && from > path && at > copy;) {
        bool is_slash = strchr("/\\", *--from) != NULL;
        if (*--at != (is_slash ? '/' : *from))
            return slashes == 1 && strcspn(path + 1, "/\\") + 1 >= (size_t)(from - path);
        slashes += is_slash;
    }
    return true;
}

// The state of the file at `path` or of a copy under --symbols, which `*where` then names.
static enum source_state find_copy(const struct module_symbols *module, const struct pdb_document *document,
                                   const char *path, struct buffer *text, const char **where)
{
    *where = path;
    if (read_copy(module, document, path, text))
        return SOURCE_FOUND;
    enum source_state state = may_be_source(module, path) ? SOURCE_CHANGED : SOURCE_MISSING;
    struct text_list copies = symbols_named(module->symbols, path, "");
    LIST_EACH (copy, copies) {
        if (read_copy(module, document, *copy, text)) {
            *where = *copy;
            return SOURCE_FOUND;
        }
        // Many projects have a Program.cs.
        if (state == SOURCE_MISSING && is_in_like_folder(path, *copy)) {
            *where = *copy;
            state = SOURCE_CHANGED;
        }
    }
    return state;
}

// Two builds may give their roots one name. The move that leads to the compiled text wins, or else the last.
static void follow_moves(const struct module_symbols *module, const struct pdb_document *document, char path[PATH_MAX])
{
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    AUTO_FREE char *best = NULL;
    bool has_text = false;
    LIST_EACH (move, module->symbols->moves) {
        size_t length = (size_t)(strstr(*move, "/=") + 1 - *move);
        if (strncmp(path, *move, length) != 0)
            continue;
        AUTO_FREE char *moved = must_format("%s%s", *move + length + 1, path + length);
        bool is_copy = document->algorithm != NULL && read_copy(module, document, moved, &text);
        if (is_copy || !has_text) {
            free(best);
            best = must_duplicate(moved);
        }
        has_text |= is_copy;
    }
    if (best != NULL)
        snprintf(path, PATH_MAX, "%s", best);
}

static struct pdb_document locate(const struct module_symbols *module, uint32_t row, char path[PATH_MAX])
{
    pdb_document_name(&module->pdb, row, path, PATH_MAX);
    // F# doubles the slash after a mapped root.
    for (char *slash; path[0] == '/' && (slash = strstr(path + 1, "//")) != NULL;)
        memmove(slash, slash + 1, strlen(slash));
    struct pdb_document document = pdb_document(&module->pdb, row);
    follow_moves(module, &document, path);
    return document;
}

void source_load(struct source_file *source, const struct module_symbols *module, uint32_t row)
{
    char path[PATH_MAX];
    struct pdb_document document = locate(module, row, path);
    source->name = safe_copy(path);
    // A file that only a #line directive names has no checksum.
    if (document.algorithm == NULL)
        return;

    struct buffer text = {0};
    const char *where = path;
    enum source_state state =
        read_embedded(&document, &text) ? SOURCE_FOUND : find_copy(module, &document, path, &text, &where);
    source->has_changed = state == SOURCE_CHANGED;
    if (state == SOURCE_FOUND && decode(&text))
        split_lines(&source->lines, document.language, &text);
    if (source->has_changed) {
        struct error cause;
        error_set(&cause, "it has changed since %s was built", module->pdb_path);
        symbols_warn(module->symbols, where, &cause);
    }
    buffer_free(&text);
}

// A build for CI calls its repository "/_/", and that is a folder above the build's output.
static void unmap_path(const struct module_symbols *module, char path[PATH_MAX])
{
    AUTO_FREE char *folder = strncmp(path, "/_/", strlen("/_/")) == 0 ? path_whole(module->pdb_path) : NULL;
    for (char *slash; folder != NULL && (slash = strrchr(folder, '/')) != NULL;) {
        *slash = '\0';
        AUTO_FREE char *below = must_format("%s%s", folder, path + strlen("/_"));
        if (may_be_source(module, below)) {
            snprintf(path, PATH_MAX, "%s", below);
            return;
        }
    }
}

static void split_if_it_has(struct source_copy *copy, struct buffer *text, const char *const *words)
{
    if (text->size == 0 || !decode(text))
        return;
    while (*words != NULL && strcasestr((const char *)text->bytes, *words) == NULL)
        words++;
    if (*words != NULL)
        split_lines(&copy->lines, copy->language, text);
}

struct source_copy source_read_file(const char *path, const char *const *words)
{
    struct source_copy copy = {.path = safe_copy(path),
                               .language = path_ends_with(path, ".vb")   ? LANGUAGE_VISUAL_BASIC
                                           : path_ends_with(path, ".cs") ? LANGUAGE_C_SHARP
                                                                         : LANGUAGE_F_SHARP};
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    if (is_ordinary_file(path) && file_read_whole(path, &text, SOURCE_SIZE_LIMIT))
        split_if_it_has(&copy, &text, words);
    return copy;
}

struct source_copy symbols_read_source(const struct module_symbols *module, uint32_t row, const char *const *words)
{
    char path[PATH_MAX];
    struct pdb_document document = locate(module, row, path);
    unmap_path(module, path);
    struct source_copy copy = {.language = document.language};
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    const char *where = path;
    if (document.algorithm != NULL)
        copy.state = find_copy(module, &document, path, &text, &where);
    if (copy.state != SOURCE_FOUND)
        text.size = 0;
    // A file that was edited wins over the text in the PDB, but not a namesake of a generated one.
    if (copy.state != SOURCE_FOUND && !may_be_source(module, path) && copy.state != SOURCE_UNKNOWN &&
        read_embedded(&document, &text)) {
        copy.state = SOURCE_FOUND;
        where = path;
    }
    if (copy.state == SOURCE_CHANGED)
        read_copy(module, &document, where, &text);
    copy.path = safe_copy(where);
    split_if_it_has(&copy, &text, words);
    return copy;
}

void source_copy_free(struct source_copy *copy)
{
    free(copy->path);
    text_list_free(&copy->lines);
}

const char *source_line_text(const struct source_place *place, uint32_t line)
{
    return line > 0 && line <= place->source->lines.count ? place->source->lines.items[line - 1] : NULL;
}
