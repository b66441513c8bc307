// What the process of `jitrr compile` tells its launcher: the first letter of each line.
#pragma once

enum {
    DRIVER_DESCRIPTOR = 3,
    CALLEE_KEY_LENGTH = 16,
};

enum driver_line {
    // From the driver, as in its Launcher.cs.
    LINE_ERROR = 'E',
    LINE_WARNING = 'W',
    LINE_LACKS_PACKAGE = 'L',
    LINE_ASSEMBLY = 'A',
    LINE_REFERENCE = 'R',
    LINE_METHOD = 'M',
    LINE_GENERIC_METHOD = 'G',
    LINE_RUNNING = 'X',
    LINE_BEGAN = 'B',
    LINE_INSTANTIATED = 'I',
    LINE_COMPILED = 'C',
    LINE_SKIPPED = 'S',
    // From the shim, before the method that led to them has ended.
    LINE_CALLEE_BEGAN = 'b',    // a key for VARIABLE_FOLLOW_BUT, then the name
    LINE_CALLEE_RECORDED = 'c', // the identity of a context with FOLLOWING_CALLEE
    LINE_CALLEE_ENDED = 'e',
};
