// Splits one input into contexts and stretches of damage. After damage it goes on at the next whole context.
#pragma once

#include "shared/collection/gunzip.h"
#include "shared/format/context.h"

enum scan_result {
    SCAN_CONTEXT,
    SCAN_DAMAGED, // the error gives the cause alone
    SCAN_END,
    SCAN_FAILED,
};

// It must not move while it is open.
struct scanner {
    struct stream stream;
    struct gunzip *gunzip; // NULL for an input that is not compressed
    struct window window;
    bool in_damage;       // the window starts at damage that has been reported
    uint64_t damage_end;  // where that ends at the latest
    uint64_t checked_end; // of the last context that was framed well and yet damaged
    // The sizes that the last damage can have, if it is one context.
    uint64_t claimed_size; // or less, when it is torn
    uint64_t packed_size;
};

// `archive` is as for stream_open. Close it even when this fails.
bool scanner_open(struct scanner *scanner, const struct input *input, zip_t *archive, bool single_threaded,
                  struct error *error);
// The offset at which the next context or damage starts. It may read, which ends the life of the last context.
uint64_t scanner_offset(struct scanner *scanner);
// The context lasts until the next call of any of these.
enum scan_result scanner_next(struct scanner *scanner, enum context_check check, struct context *context,
                              struct error *error);
// Whether the last damage, which has turned out to be of this size, was one context and no more.
bool scanner_lost_one_context(const struct scanner *scanner, uint64_t size);
bool scanner_is_plain_file(const struct scanner *scanner);
// The size after decompression. False for an input that can only be read from its start.
bool scanner_measure(struct scanner *scanner, uint64_t *size);
// Only when it could be measured.
void scanner_seek(struct scanner *scanner, uint64_t offset);
void scanner_close(struct scanner *scanner);
