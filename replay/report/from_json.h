// Reads back what result_write_json wrote. The file may be anyone's, so every value is checked.
#pragma once

#include "replay/compare/result.h"
#include "replay/report/result_file.h"

// Replaces `setup` with the file's, as that of a whole run.
bool setup_from_json(struct diff_setup *setup, const struct result_file *file, struct error *error);
// Adds the file's comparisons and listings. The totals are not read, but worked out again.
bool result_add_json(struct diff_result *result, const struct result_file *file, struct error *error);
