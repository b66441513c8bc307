// index.html of a comparison.
#include "report/page.h"
#include "report/json/json.h"

EMBED(diff_template, "report/diff/page/index.html");
EMBED(diff_style, "report/diff/page/style.css");
EMBED(result_script, "report/diff/page/result.js");
EMBED(diff_align_script, "report/diff/page/align.js");
EMBED(diff_listing_script, "report/diff/page/listing.js");
EMBED(diff_address_script, "report/diff/page/address.js");
EMBED(diff_viewer_script, "report/diff/page/viewer.js");
EMBED(diff_table_script, "report/diff/page/table.js");
EMBED(diff_overview_script, "report/diff/page/overview.js");

static const struct page_file files[] = {
    {"style.css", diff_style},           {"result.js", result_script},          {"align.js", diff_align_script},
    {"listing.js", diff_listing_script}, {"address.js", diff_address_script},   {"viewer.js", diff_viewer_script},
    {"table.js", diff_table_script},     {"overview.js", diff_overview_script},
};

bool report_write_diff_page(FILE *stream, const void *result, struct error *error)
{
    return page_write(stream, &(struct page){diff_template, files, COUNT_OF(files), result_write_page_json, result},
                      error);
}
