#include "report/page.h"

EMBED(page_head, PART("page/head.html"));
EMBED(page_base_style, PART("page/base.css"));
EMBED(page_dom_script, PART("page/dom.js"));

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

bool page_write(FILE *stream, const struct page *page, const void *data, struct error *error)
{
    FILE *escaping = fopencookie(stream, "w", (cookie_io_functions_t){.write = write_escaped});
    if (escaping == NULL)
        return error_errno(error, "cannot write index.html");
    fprintf(stream, "%s<title>%s</title>\n", page_head, page->title);
    fprintf(stream, "<style>\n%s%s</style>\n</head>\n<body>\n%s", page_base_style, page->style, page->body);
    fputs("<script id=\"result\" type=\"application/json\">\n", stream);
    bool written = page->write_data(escaping, data, error);
    fclose(escaping);
    fprintf(stream, "</script>\n<script>\n%s%s</script>\n</body>\n</html>\n", page_dom_script, page->script);
    return written;
}
