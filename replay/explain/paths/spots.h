// Which memory a value was read from, and which a step writes.
#pragma once

#include "replay/explain/code/handles.h"
#include "replay/explain/paths/values.h"

// Added to a spot, which is a multiple of SPOT_SPACING.
enum {
    SPOT_ELEMENTS = 1, // of the array or the collection in it
    SPOT_CAPACITY = 2, // as the size of an array
    SPOT_SPACING = 4,
    // Those below stand for the compiled method's arguments, and so mean nothing in another method.
    FIRST_FIELD_SPOT = SPOT_SPACING << 16,
};

static inline spot spot_of_named_field(const char *name)
{
    return hash_64(name, strlen(name)) * SPOT_SPACING | FIRST_FIELD_SPOT;
}

// A field of the object that another field holds.
static inline spot spot_in_part(spot field, uint16_t part)
{
    return hash_pair(field, part) * SPOT_SPACING | FIRST_FIELD_SPOT;
}

static inline bool is_tag_of_value_option(const char *member)
{
    return starts_with(member, "Microsoft.FSharp.Core.FSharpValueOption`1") && strstr(member, ":get_Tag(") != NULL;
}

struct spots {
    spot items[GUARD_SPOT_LIMIT];
    uint32_t objects[GUARD_SPOT_LIMIT]; // see memory_object
    uint32_t count;
    uint8_t owner; // of the first
};

struct memory {
    const struct values *values;
    const struct handles *handles;
};

// Those that the value may have been loaded from.
struct spots spots_read(const struct memory *memory, uint32_t value);
// Those whose contents it may be a measure of: a length, a count, or whether something fits.
struct spots spots_measured(const struct memory *memory, uint32_t value);
// Those that it may point to.
struct spots spots_addressed(const struct memory *memory, uint32_t value);
// Of a load, a store, or the taking of an address.
struct spots spots_of_access(const struct memory *memory, const struct value *access);
// The property that a call sets, where no field shows that.
struct spots spots_set_by(const struct memory *memory, const struct value *call);
// The elements of the array or the collection that the value is.
struct spots spots_within(const struct memory *memory, uint32_t value);
// Of the method that a step calls, or the field that it names; "" when that was not recorded.
const char *memory_member_name(const struct memory *memory, const struct value *step);
// Of what the value points to.
uint8_t memory_owner(const struct memory *memory, uint32_t value);
// A number that two values share when they are reached in the same way, and so point to one object. A struct is part of
// the object that holds it. Static fields have 0.
uint32_t memory_object(const struct memory *memory, uint32_t value);
// A number for the field that the object was loaded from, which is the same in every method; or 0.
uint16_t memory_part(const struct memory *memory, uint32_t object);
