// A process of this program that runs a JIT for it, and the channel to that. It dies with this process, and leaves no
// core file. Linux forks it. Windows starts the program again, and sends it a parcel.
#pragma once

#include "shared/base/task_stat.h"
#include "shared/support/parcel.h"

// Of this process's memory it may use only the state, what `carry` names in that, and shared memory.
struct errand {
    void (*run)(void *state, int channel);
    void *state;
    size_t state_size;
    void (*carry)(struct parcel *parcel, void *state);
};

struct subprocess;

struct subprocess_end {
    int status;           // unless it has a cause
    bool is_from_outside; // it was killed, and did not crash
    char cause[32];       // such as "SIGSEGV" or "an access violation"; "" if it exited
    const char *in_words; // such as "Segmentation fault"
};

// How many can be waited for at once.
extern const unsigned subprocess_limit;

// NULL on failure, with errno.
struct subprocess *subprocess_start(const struct errand *errand);
// Each is false when the process has ended.
bool subprocess_send(struct subprocess *process, const void *bytes, size_t size);
bool subprocess_receive(struct subprocess *process, void *bytes, size_t size);
// Until some have sent something or ended. Any may be NULL. Less than 0 milliseconds is no limit.
void subprocesses_wait(struct subprocess *const *processes, bool *is_ready, size_t count, int milliseconds);
// With NULL, of this process.
bool subprocess_stat(const struct subprocess *process, struct task_stat *stat);
// Its channel then ends.
void subprocess_kill(const struct subprocess *process);
// Kills it if it still runs, and frees it.
struct subprocess_end subprocess_stop(struct subprocess *process);
