// index.html: the files in page/ and the result, in one file that needs nothing else.
#include "replay/report/report.h"
#include "replay/report/json.h"

// The assembler looks for the file where the compiler looks for headers.
#define EMBED(symbol, file)                                                                 \
    __asm__(".pushsection .rodata\n.hidden " #symbol "\n.globl " #symbol "\n" #symbol ":\n" \
            ".incbin \"replay/report/page/" file "\"\n.byte 0\n.popsection")

EMBED(page_template, "index.html");
EMBED(page_style, "style.css");
EMBED(page_common_script, "common.js");
EMBED(page_align_script, "align.js");
EMBED(page_viewer_script, "viewer.js");
EMBED(page_table_script, "table.js");
EMBED(page_overview_script, "overview.js");
extern const char page_template[], page_style[], page_common_script[], page_align_script[], page_viewer_script[],
    page_table_script[], page_overview_script[];

// In the order of the template. The part with no contents is the result.
static const struct {
    const char *reference;
    const char *opening;
    const char *contents;
    const char *closing;
} parts[] = {
    {"<link rel=\"stylesheet\" href=\"style.css\">", "<style>\n", page_style, "</style>"},
    {"<!-- result -->", "<script id=\"result\" type=\"application/json\">\n", NULL, "</script>"},
    {"<script src=\"common.js\"></script>", "<script>\n", page_common_script, "</script>"},
    {"<script src=\"align.js\"></script>", "<script>\n", page_align_script, "</script>"},
    {"<script src=\"viewer.js\"></script>", "<script>\n", page_viewer_script, "</script>"},
    {"<script src=\"table.js\"></script>", "<script>\n", page_table_script, "</script>"},
    {"<script src=\"overview.js\"></script>", "<script>\n", page_overview_script, "</script>"},
};

bool report_write_page(FILE *stream, const struct diff_result *result, struct error *error)
{
    const char *rest = page_template;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *reference = strstr(rest, parts[i].reference);
        if (reference == NULL)
            return error_set(error, "the template of index.html lacks %s", parts[i].reference);
        fprintf(stream, "%.*s%s", (int)(reference - rest), rest, parts[i].opening);
        if (parts[i].contents != NULL)
            fputs(parts[i].contents, stream);
        else if (!result_write_page_json(stream, result, error))
            return false;
        fputs(parts[i].closing, stream);
        rest = reference + strlen(parts[i].reference);
    }
    fputs(rest, stream);
    return true;
}
