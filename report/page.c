#include "report/page.h"

#include "shared/support/funnel.h"

EMBED(page_head, PART("page/head.html"));
EMBED(page_base_style, PART("page/base.css"));
EMBED(page_dom_script, PART("page/dom.js"));

static bool write_escaped(void *stream, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", stream);
        else
            putc_unlocked(text[i], stream);
    }
    return true;
}

bool page_write(FILE *stream, const struct page *page, const void *data, struct error *error)
{
    struct funnel escaping = {write_escaped, .owner = stream};
    if (!funnel_open(&escaping))
        return error_errno(error, "cannot write index.html");
    fprintf(stream, "%s<title>%s</title>\n", page_head, page->title);
    fprintf(stream, "<style>\n%s%s</style>\n</head>\n<body>\n%s", page_base_style, page->style, page->body);
    fputs("<script id=\"result\" type=\"application/json\">\n", stream);
    bool written = page->write_data(escaping.stream, data, error);
    if (!funnel_close(&escaping) && written)
        written = error_errno(error, "cannot write index.html");
    fprintf(stream, "</script>\n<script>\n%s%s</script>\n</body>\n</html>\n", page_dom_script, page->script);
    return written;
}
