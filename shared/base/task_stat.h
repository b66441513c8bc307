// What the kernel says of a process or a thread. It uses no malloc.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct task_stat {
    bool is_asleep; // as opposed to running, stopped, or waiting for a core or a disk
    int32_t parent;
    uint64_t cpu_milliseconds;
    uint64_t touched_bytes;  // in pages that it was the first to touch
    uint64_t resident_bytes; // of the whole process
};

// `folder` is "/proc" or "/proc/self/task". False when the task is gone.
bool task_stat_read(const char *folder, int32_t id, struct task_stat *stat);
// Of one of this process's threads.
bool thread_stat_read(int32_t id, struct task_stat *stat);

// The milliseconds that count towards a hang, between two looks that are `interval` apart. On a busy machine they are
// fewer than the clock's.
static inline uint64_t task_time_spent(const struct task_stat *before, const struct task_stat *now, uint64_t interval)
{
    return now->is_asleep ? interval : now->cpu_milliseconds - before->cpu_milliseconds;
}
