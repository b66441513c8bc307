// Inflates any gzip: jitrr's own members in parallel, others in turn. After damage it goes on at the next member.
#pragma once

#include "shared/collection/window.h"

struct gunzip;

// Takes over `stored`, a window on `stream`.
struct gunzip *gunzip_open(struct stream *stream, const struct window *stored, bool single_threaded);
// A window_reader for a struct gunzip.
enum flow gunzip_read(void *source, uint8_t *to, size_t *size, struct error *error);
// Of the next byte, after inflation. It counts the bytes that were lost where their number is known.
uint64_t gunzip_position(const struct gunzip *gunzip);
// The compressed bytes that were passed over after damage.
uint64_t gunzip_skipped(const struct gunzip *gunzip);
// The size after inflation. False unless the input is a file that has only jitrr's members.
bool gunzip_measure(struct gunzip *gunzip, uint64_t *size);
// Only when it could be measured. Goes to the member that holds `position`, so to that or somewhat before it.
void gunzip_seek(struct gunzip *gunzip, uint64_t position);
void gunzip_close(struct gunzip *gunzip);
