#include "shared/base/task_stat.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// As proc(5) numbers them.
enum {
    PARENT = 4,
    MINOR_FAULTS = 10,
    USER_TICKS = 14,
    SYSTEM_TICKS = 15,
    RESIDENT_PAGES = 24,
};

bool task_stat_read(const char *folder, int32_t id, struct task_stat *stat)
{
    char text[512];
    snprintf(text, sizeof text, "%s/%d/stat", folder, id);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    // "id (name) state parent ...", where the name may hold anything.
    char *name_end = strrchr(text, ')');
    if (name_end == NULL || strlen(name_end) < strlen(") S "))
        return false;
    char *at = name_end + strlen(") S");
    uint64_t fields[RESIDENT_PAGES + 1];
    for (size_t i = PARENT; i <= RESIDENT_PAGES; i++)
        fields[i] = strtoull(at, &at, 10);
    uint64_t page_size = (uint64_t)getpagesize();
    *stat = (struct task_stat){
        .is_asleep = name_end[2] == 'S',
        .parent = (int32_t)fields[PARENT],
        .cpu_milliseconds = (fields[USER_TICKS] + fields[SYSTEM_TICKS]) * 1000 / (uint64_t)sysconf(_SC_CLK_TCK),
        .touched_bytes = fields[MINOR_FAULTS] * page_size,
        .resident_bytes = fields[RESIDENT_PAGES] * page_size,
    };
    return true;
}

bool thread_stat_read(int32_t id, struct task_stat *stat)
{
    return task_stat_read("/proc/self/task", id, stat);
}
