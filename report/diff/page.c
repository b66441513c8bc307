// index.html of a comparison.
#include "report/page.h"
#include "report/json/json.h"

#define OWN(name) PART("diff/page/" name)

EMBED(diff_body, OWN("index.html"));
EMBED(diff_style, BROWSING_STYLE OWN("style.css"));
EMBED(diff_script, BROWSING_SCRIPTS OWN("result.js") OWN("align.js") OWN("renumbering.js") OWN("listing.js")
                       OWN("story.js") OWN("viewer.js") OWN("table.js") OWN("findings.js") OWN("overview.js"));

bool report_write_diff_page(FILE *stream, const void *result, struct error *error)
{
    static const struct page page = {"jitrr", diff_style, diff_body, diff_script, result_write_page_json};
    return page_write(stream, &page, result, error);
}
