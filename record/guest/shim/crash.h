// Saves the compile in which the JIT crashes, and then lets the program die as it would have.
#ifndef JITRR_RECORD_SHIM_CRASH_H
#define JITRR_RECORD_SHIM_CRASH_H

// Call it once the runtime has its own handlers, as it has when it starts the JIT.
void crash_install_handlers(void);

#endif
