// Reads any version's packets by the names that its spec gives them and their fields.
// What is absent, or does not fit its layout, reads as empty or zero. Names are searched for, so this is for cold
// paths.
#pragma once

#include "shared/interface/layout.h"

struct packet {
    const struct packet_layout *layout;
    struct map map;
    struct map pool;
};

// A key, a value, or an element of an array.
struct row {
    const struct record_layout *layout;
    const uint8_t *bytes; // NULL when there is no such row
    struct map pool;
};

struct packet packet_numbered(const struct interface_layout *layout, const struct context *context, unsigned id);
// Such as "getCallInfo".
struct packet packet_named(const struct interface_layout *layout, const struct context *context, const char *name);
struct row packet_key(const struct packet *packet, uint32_t index);
struct row packet_value(const struct packet *packet, uint32_t index);
// The value under a key that is one handle.
struct row packet_find(const struct packet *packet, uint64_t handle);

// `field` is a path, such as "info.sig.scope".
uint64_t row_number(const struct row *row, const char *field);
struct span row_blob(const struct row *row, const char *field);
// NULL for none.
const char *row_string(const struct row *row, const char *field);
struct row row_element(const struct row *row, const char *field, size_t index);
// Whether the field is that member of its enum, or has that flag.
bool row_is(const struct row *row, const char *field, const char *meaning);
