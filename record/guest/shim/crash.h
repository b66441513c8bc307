// Saves the compile in which the JIT crashes, and then lets the program die as it would have.
#pragma once

// Call it once the runtime has its own handlers, as it has when it starts the JIT.
void crash_install_handlers(void);
