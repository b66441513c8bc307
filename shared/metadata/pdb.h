// A portable PDB, which is metadata with tables of its own: open it with metadata_open.
#pragma once

#include "shared/metadata/metadata.h"

enum source_language {
    LANGUAGE_C_SHARP, // or one that is not known
    LANGUAGE_F_SHARP,
    LANGUAGE_VISUAL_BASIC,
};

struct pdb_document {
    const char *algorithm; // of the checksum, such as "SHA256"; NULL when there is none, or it is not known
    struct span checksum;
    struct span embedded; // 4 bytes of size and raw deflate, or 4 zeros and the text; may be empty
    enum source_language language;
};

struct sequence_point {
    uint32_t il_offset;
    uint32_t document; // a row, from 1
    uint32_t line;     // 0 for hidden code
    uint32_t column;
    uint32_t end_line;
    uint32_t end_column;
};

struct sequence_points {
    struct span rest;           // its bytes are NULL after a malformed point
    struct sequence_point last; // with the place of the last one that was not hidden
    bool started;
};

struct pdb_document pdb_document(const struct metadata *pdb, uint32_t row);
// A name that does not fit is cut.
void pdb_document_name(const struct metadata *pdb, uint32_t row, char *name, size_t room);

// The symbols that the C# compiler was given for #if, with commas between. NULL when the PDB has no options.
const char *pdb_defined_symbols(const struct metadata *pdb);

// The MoveNext that holds the body of an async method or an iterator, or 0. Both are rows of MethodDef.
uint32_t pdb_state_machine(const struct metadata *pdb, uint32_t method_def);
// The other way round.
uint32_t pdb_kickoff(const struct metadata *pdb, uint32_t move_next);
struct sequence_points pdb_sequence_points(const struct metadata *pdb, uint32_t method_def);
// They come by IL offset. False after the last.
bool sequence_points_next(struct sequence_points *points, struct sequence_point *point);
