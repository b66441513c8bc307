#pragma once

// Call it when the host has found its runtime, and before that starts.
void chosen_runtime_note_start(void);
