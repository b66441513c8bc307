// What upstream's packets have no place for. It lives in packet 22, which upstream's tools keep and ignore.
// The packet is a dense map of one blob: the header, the sections, the closing magic and the checksum.
#pragma once

#include "shared/base/error.h"
#include "shared/base/guid.h"
#include "shared/base/hash.h"
#include "shared/format/container.h"

// Each is 8 bytes with its terminator. The notes have two, so that damage to one cannot pass them off as foreign.
#define NOTES_OPENING "jitrr:n"
#define NOTES_CLOSING "jitrr:c"
#define RESULT_CHECKSUM_OPENING "jitrr:r"

enum {
    NOTES_FORMAT_VERSION = 3,
    NOTES_MAGIC_SIZE = 8,
    // From the start of a payload to its only blob.
    SINGLE_BLOB_OFFSET = MAP_HEADER_SIZE + 8,
    RESULT_CHECKSUM_PACKET_SIZE = PACKET_FRAMING_SIZE + SINGLE_BLOB_OFFSET + NOTES_MAGIC_SIZE + 8,
};

// How compileMethod ended when it was recorded.
enum recorded_ending {
    ENDING_RETURNED = 0,
    ENDING_THREW = 1,      // an exception from the runtime passed through the JIT
    ENDING_CRASHED = 2,    // the JIT faulted, and the context holds the queries up to then
    ENDING_UNFINISHED = 3, // it was overdue, and had not ended when the process did: see unfinished.h
};

struct PACKED notes_header {
    char magic[NOTES_MAGIC_SIZE];
    uint32_t format_version;
    struct guid interface_guid;
    struct identity identity;
    uint64_t run_id;         // random, one for each recorded process
    uint32_t compile_number; // within the run, from 1
    uint64_t il_hash;
    uint64_t code_address;
    uint32_t result_code; // of compileMethod: 0 is success
    uint8_t ending;       // enum recorded_ending
    uint8_t tier;         // enum tier
};

// A section is a tag byte, a 32-bit size and the bytes. Texts include their terminator. The numbers are stored.
enum note_tag {
    NOTE_METHOD_NAME = 0,
    NOTE_ASSEMBLY = 1,
    NOTE_ENTRY_ASSEMBLY = 2,
    NOTE_JIT_VERSION = 3,  // such as "10.0.12"
    NOTE_JIT_BUILD_ID = 4, // the library's GNU build id in hexadecimal
    NOTE_LATER_ANSWERS = 5,
    NOTE_METHOD_NAMES = 6, // method_name.h
    NOTE_MAPS = 7,         // maps whose keys upstream's packets cannot hold
    NOTE_SAMPLES = 8,      // samples.h
    // From format 2.
    NOTE_ORIGIN = 9,   // origin.h
    NOTE_MODULES = 10, // definitions.h, like the next two
    NOTE_DEFINITIONS = 11,
    NOTE_CLASS_NAMES = 12,
    NOTE_SAMPLE_PLACES = 13, // samples.h
    // From format 3.
    NOTE_FOLLOWING = 14,    // origin.h
    NOTE_MEMBER_NAMES = 15, // definitions.h, like the next
    NOTE_CONTENTS = 16,
    NOTE_UNCOMPILED = 17,    // definitions.h
    NOTE_SAMPLED_CALLS = 18, // samples.h
    NOTE_EFFORT = 19,        // unfinished.h
    NOTE_LIKENESS = 20,      // origin.h
    // A section that a reader can do without needs no new format: readers keep the later tags, and ignore them.
    NOTE_FIRST_UNKNOWN,
    NOTE_TAG_COUNT = 24
};

struct notes {
    struct notes_header header;
    struct span sections[NOTE_TAG_COUNT];
};

// What some format of the notes does not store. Readers ask for one of these, never for the format's number.
enum notes_feature {
    FEATURE_DEFINITIONS,    // modules, methods' tokens and signatures, and classes' names
    FEATURE_SAMPLE_PLACES,  // where in the code, or in which native library, the samples fell
    FEATURE_WHOLE_IDENTITY, // one that covers the callees' names and the code
    FEATURE_ABSENT_TOKENS,  // a key that tells a token that was not passed from one of zeros
    FEATURE_SUBJECTS,       // fields' names, literals and tables: what most addresses in the code stand for
    FEATURE_SAMPLED_CALLS,  // the calls that led to the samples
    FEATURE_COUNT
};

// Whether they were written before jitrr stored it. False for a context without notes.
bool notes_predate(const struct notes *notes, enum notes_feature feature);

// Whether a payload claims, at either end, to be notes.
bool notes_recognize(struct span payload);
bool notes_parse(struct notes *notes, struct span payload, struct error *error);
// "" when the section is absent.
const char *notes_text(const struct notes *notes, enum note_tag tag);

// A checksum is the sum of the shares of its packets, so it survives tools that reorder them.
// `packet` points at the id. The notes' own share leaves out the stored checksum.
uint64_t checksum_share(const uint8_t *packet);
uint64_t notes_stored_checksum(struct span payload);
bool result_checksum_parse(struct span payload, uint64_t *checksum);

// The writers are async-signal-safe, and return the end of the packet they wrote.
size_t notes_packet_size(const struct notes *notes);
// Notes that were read keep their format version.
// `other_inputs` is the sum of the shares of the context's other input packets.
uint8_t *notes_write_packet(uint8_t *to, const struct notes *notes, uint64_t other_inputs);
uint8_t *result_checksum_write_packet(uint8_t *to, uint64_t checksum);
