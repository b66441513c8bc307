// For `jitrr compile`: slots that stand in front of the runtime's, so that a method's code depends neither on what the
// driver has run nor on what was compiled before it. These are the parts that differ between versions.
#pragma once

#include "record/port/port.h"

// Of a const_lookup.
enum {
    ACCESS_DIRECT,
    ACCESS_THROUGH_CELL,
};

typedef _Atomic uint8_t *class_flags;

// Where the runtime notes that the class is initialised. NULL for one that has nothing to initialise.
class_flags runtime_initialization_flags(struct jit_info *runtime, class_handle cls)
    PER_VERSION(runtime_initialization_flags);
// Gives a thread static a place that does not depend on those of other classes.
void pristine_settle_thread_static(field_handle field, struct field_info *info)
    PER_VERSION(pristine_settle_thread_static);
// These put in slots that pass their answers through the functions below.
void pristine_front_lookups(struct jit_info_vtable *slots) PER_VERSION(pristine_front_lookups);
void pristine_front_helpers(struct jit_info_vtable *slots) PER_VERSION(pristine_front_helpers);

void pristine_settle_lookup(struct lookup *lookup) PER_VERSION(pristine_settle_lookup);
uint32_t pristine_settle_number(uint64_t handle, uint32_t number) PER_VERSION(pristine_settle_number);
void pristine_settle_helper(struct const_lookup *entry) PER_VERSION(pristine_settle_helper);
