// Finds the very text that was compiled: inside the PDB, at the compiler's path, or by its name under --symbols.
#include <limits.h>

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

// The path comes from someone else's file, so it may name a device, or a file of the kernel's that claims no size.
static bool is_ordinary_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
           status.st_size <= SOURCE_SIZE_LIMIT;
}

static bool read_copy(const struct pdb_document *document, const char *path, struct buffer *text)
{
    text->size = 0;
    return is_ordinary_file(path) && file_read_whole(path, text, SOURCE_SIZE_LIMIT) &&
           (checksum_matches(document->algorithm, document->checksum, text) ||
            matches_with_line_ends(document, text, "\n") || matches_with_line_ends(document, text, "\r\n"));
}

// The bytes of the line end at `at`, or 0. C# and Visual Basic count Unicode's too.
static size_t line_end_size(const char *at, const struct pdb_document *document)
{
    static const char *const ends[] = {"\r\n", "\n", "\r", "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    for (size_t i = 0; i < (document->is_f_sharp ? 2 : COUNT_OF(ends)); i++)
        if (*at == ends[i][0] && strncmp(at, ends[i], strlen(ends[i])) == 0)
            return strlen(ends[i]);
    return 0;
}

static void split_lines(struct source_file *source, const struct pdb_document *document, struct buffer *bytes)
{
    buffer_text(bytes);
    struct error ignored;
    if (!text_to_utf8((char **)&bytes->bytes, &bytes->size, &ignored))
        return;
    const char *at = (const char *)bytes->bytes;
    const char *end = at + bytes->size;
    at += strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    for (; at < end; at += line_end_size(at, document)) {
        const char *line = at;
        while (at < end && line_end_size(at, document) == 0)
            at++;
        struct buffer safe = {0};
        text_append_safe_lines(&safe, line, (size_t)(at - line));
        text_list_take(&source->lines, (char *)buffer_text(&safe));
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

void source_load(struct source_file *source, const struct module_symbols *module, uint32_t row)
{
    char path[PATH_MAX];
    pdb_document_name(&module->pdb, row, path, sizeof path);
    source->name = safe_copy(path);
    // A file that only a #line directive names has no checksum.
    struct pdb_document document = pdb_document(&module->pdb, row);
    if (document.algorithm == NULL)
        return;

    struct buffer text = {0};
    bool found = read_embedded(&document, &text) || read_copy(&document, path, &text);
    const char *other = is_ordinary_file(path) ? path : NULL;
    struct text_list copies = symbols_named(module->symbols, path, "");
    for (uint32_t i = 0; !found && i < copies.count; i++) {
        const char *copy = copies.items[i];
        found = read_copy(&document, copy, &text);
        // Many projects have a Program.cs.
        if (other == NULL && is_in_like_folder(path, copy))
            other = copy;
    }
    source->has_changed = !found && other != NULL;
    if (found)
        split_lines(source, &document, &text);
    if (source->has_changed) {
        struct error cause;
        error_set(&cause, "it has changed since %s was built", module->pdb_path);
        symbols_warn(module->symbols, other, &cause);
    }
    buffer_free(&text);
}

const char *source_line_text(const struct source_place *place, uint32_t line)
{
    return line > 0 && line <= place->source->lines.count ? place->source->lines.items[line - 1] : NULL;
}
