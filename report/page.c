#include "report/page.h"

#include "shared/base/bytes.h"

EMBED(page_base_style, "report/page/base.css");
EMBED(page_dom_script, "report/page/dom.js");

static const struct page_file common_files[] = {{"base.css", page_base_style}, {"dom.js", page_dom_script}};

static const char *find_file(const struct page_file *files, size_t count, const char *line, size_t length)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = memmem(line, length, files[i].name, strlen(files[i].name));
        if (name != NULL && name > line && strchr("\"/", name[-1]) != NULL)
            return files[i].text;
    }
    return NULL;
}

static ssize_t write_escaped(void *stream, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", stream);
        else
            putc_unlocked(text[i], stream);
    }
    return (ssize_t)size;
}

static bool write_data(FILE *stream, const struct page *page, struct error *error)
{
    FILE *escaping = fopencookie(stream, "w", (cookie_io_functions_t){.write = write_escaped});
    if (escaping == NULL)
        return error_errno(error, "cannot write index.html");
    fputs("<script id=\"result\" type=\"application/json\">\n", stream);
    bool written = page->write_data(escaping, page->data, error);
    fclose(escaping);
    fputs("</script>\n", stream);
    return written;
}

bool page_write(FILE *stream, const struct page *page, struct error *error)
{
    size_t length;
    for (const char *line = page->template; *line != '\0'; line += length) {
        length = strcspn(line, "\n");
        length += line[length] == '\n';
        const char *text = find_file(common_files, COUNT_OF(common_files), line, length);
        if (text == NULL)
            text = find_file(page->files, page->file_count, line, length);
        if (text != NULL)
            fprintf(stream,
                    memmem(line, length, "<link", strlen("<link")) != NULL ? "<style>\n%s</style>\n"
                                                                           : "<script>\n%s</script>\n",
                    text);
        else if (strncmp(line, "<!-- result -->\n", length) != 0)
            fwrite(line, 1, length, stream);
        else if (!write_data(stream, page, error))
            return false;
    }
    return true;
}
