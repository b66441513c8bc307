#include "report/diff/hunks.h"

#include "shared/support/child.h"

void hunks_append(struct buffer *hunks, const char *base_path, const char *diff_path)
{
    AUTO_FREE_BY(buffer_free) struct buffer output = {0};
    child_run((char *[]){"diff", "-u", "--", (char *)base_path, (char *)diff_path, NULL}, &output);
    const char *first = strstr(buffer_text(&output), "\n@@ ");
    if (first != NULL)
        buffer_printf(hunks, "%s", first + 1);
}
