#pragma once

#include "shared/support/parcel.h"

// Carries all the shared memory that there is. False if some cannot be mapped where it arrives.
bool shared_memory_carry(struct parcel *parcel);
