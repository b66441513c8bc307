# A made-up version. Its list of slots has one moved, one added and one taken away.
extends "../../shared/interface/net10.spec"
version 99 "99999999-1111-2222-3333-444444444444"

enum call_kind u32 (VTABLE = 7, DIRECT, STUB)
flags pinning_reason bits (NO_REFERENCES, FROZEN = 9)
struct frame_limits 8/8 (u32 smallest, u32 largest)
struct swift_lowering 56/48 (bool by_reference, frame_limits limits, u32 types[4], u32 offsets[4], u64 count as u32)

remove getInstantiatedEntry
query getSwiftLowering(class cls, out swift_lowering lowering) packet 216 8/48
query canOmitPinning(class cls, out pinning_reason reason) -> bool packet 243 8/8
