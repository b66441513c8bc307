// Source lines for an explanation, from the symbols that the user named.
#pragma once

#include <jansson.h>

#include "replay/explain/explanation.h"
#include "shared/collection/reader.h"

struct sources;

struct source_line {
    const char *file; // as the PDB has it; it lasts as long as the sources
    uint32_t line;
};

// `paths` are those of --symbols. Each file that cannot be used is named to `warn`, once. NULL, with an error, when a
// path does not exist. Every function below takes NULL for no symbols.
struct sources *sources_open(char *const *paths, size_t count, warning_handler *warn, struct error *error);
void sources_close(struct sources *sources);
// False unless all of the range lies on one line.
bool sources_find(struct sources *sources, const struct explanation *explanation, struct il_range range,
                  struct source_line *line);
// The innermost line that is known: the owner's, or else that of a call which leads to it.
bool sources_find_nearest(struct sources *sources, const struct explanation *explanation, const struct place *place,
                          struct source_line *line);
// The line's text, without its end. Empty unless the file is at hand and has the checksum that the PDB gives.
struct span sources_text(struct sources *sources, struct source_line line);

// A site as --json has it. `method` is null when the owner is not certain.
json_t *site_to_json(struct sources *sources, const struct explanation *explanation, const struct site *site);
json_t *inline_to_json(struct sources *sources, const struct explanation *explanation, const struct frame *frame);
