// Tells a signal that was sent to the whole process group from one that was sent to this process alone, which nothing
// in the signal does. The witness is an idle member of the group, and dies of the former.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct group_witness {
    pid_t process;
    int input;
};

void group_witness_start(struct group_witness *witness);
// Ask after the signal has come. Another witness takes over.
bool group_witness_got(struct group_witness *witness, int signal_number);
// The signal that it died of, or 0.
int group_witness_end(struct group_witness *witness);
