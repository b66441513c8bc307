#pragma once

#include "shared/base/bytes.h"

// How many contexts have been printed in full, which shows that inputs get past the checksums.
extern uint64_t fuzz_contexts_printed;
extern uint64_t fuzz_contents_named;
// The same for the sequence points of PDBs.
extern uint64_t fuzz_points_read;
// And for the instructions of listings, and for results.
extern uint64_t fuzz_instructions_read;
extern uint64_t fuzz_results_read;

void fuzz_il(struct span input);
void fuzz_listing(struct span input);
void fuzz_result(char *path);
void fuzz_symbols(struct span input);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
