// What the shim needs of the system. A linux/ or a windows/ folder holds whatever only that system compiles.
// Paths and texts are UTF-8, and a path that comes from here has forward slashes. A failure sets errno.
#pragma once

#include <stdbool.h>

#include "common/this_system.h"
#include "shared/base/bytes.h"
#include "shared/base/error.h"

// Memory. The handler of a crash may use all but the visit.

// Zeroed pages, or NULL. Given earlier ones, it may move them.
void *pages_grow(void *pages, size_t size, size_t new_size);
void pages_free(void *pages, size_t size);
void pages_shrink(void *pages, size_t size, size_t new_size);
// Addresses that cost nothing yet, or NULL. Their start is committed before it is used, as often as is handy.
void *pages_reserve(size_t size);
bool pages_commit(void *pages, size_t size);
// For those that are read at random.
void pages_prefer_large(void *pages, size_t size);
// It leaves errno alone.
bool page_is_mapped(uint64_t page);

struct mapping {
    uintptr_t start;
    uintptr_t end;
    uint64_t file_offset;
    uint64_t inode;
    bool readable;
    bool writable;
    bool executable;
    bool shared;
    bool is_file;
    bool is_laid_out; // by the loader of Windows, and then the offset is from the image's base
    const char *path; // "" for anonymous memory
};

// Visits the mappings that end after `from`, in ascending order, until `visit` returns false.
// Returns false if the map cannot be read.
bool mappings_visit(uintptr_t from, bool (*visit)(const struct mapping *mapping, void *state), void *state);

// Files. The handler of a crash may use all of these.

typedef intptr_t file_handle;
#define NO_FILE ((file_handle)-1)

// Only the first three follow a link.
enum file_use {
    FILE_TO_READ,
    FILE_TO_WRITE,  // from its start
    FILE_TO_LOG,    // each write lands whole at the end, among those of other processes
    FILE_TO_APPEND, // it may stay open for long
    FILE_TO_REPLACE,
    FILE_TO_CREATE, // it must be new
    FILE_TO_CHANGE, // it must exist
};

struct file_facts {
    uint64_t size;
    uint64_t device;
    uint64_t number;   // on the device
    uint64_t modified; // in nanoseconds since 1970
    uint64_t changed;  // the same, and no program can set it back
    bool is_regular;
    bool is_folder;
    bool is_deleted;
};

file_handle system_file_open(const char *path, enum file_use use);
bool system_file_close(file_handle file);
bool system_file_examine(file_handle file, struct file_facts *facts);
// It follows links.
bool path_examine(const char *path, struct file_facts *facts);
// Both return how many bytes, or -1.
int64_t system_file_read(file_handle file, void *bytes, size_t size);
int64_t system_file_write(file_handle file, const void *bytes, size_t size);
// Removes the last bytes that were written.
bool system_file_take_back(file_handle file, size_t size);
// A process that makes a file larger than this is killed. UINT64_MAX for no limit.
uint64_t system_file_size_limit(void);
// For a part that will be mapped: a store into a page with no block behind it is fatal on a full disk.
bool system_file_allocate(file_handle file, uint64_t start, uint64_t size);
// For good, and shared with other processes. NULL on failure.
void *system_file_map_shared(file_handle file, size_t size);
// Whoever may write in the folder may then write the file.
void system_file_open_up(file_handle file, const char *folder);
bool system_file_rename(const char *path, const char *new_path);
bool system_file_remove(const char *path);
bool system_file_exists(const char *path);
bool system_folder_make(const char *path);
bool system_folder_is_writable(const char *path);
// For reading. False for anything but a regular file.
bool file_map(const char *path, struct span *file);
void file_unmap(struct span file);

static inline bool file_may_grow_to(uint64_t size)
{
    return size <= system_file_size_limit();
}

// Threads. A zeroed lock is free.

void lock_take(struct lock *lock);
bool lock_try(struct lock *lock);
void lock_release(struct lock *lock);
// No ring is lost, whenever it comes.
void bell_init(struct bell *bell);
void bell_ring(struct bell *bell);
void bell_wait(struct bell *bell);
// False when the time ran out.
bool bell_wait_for(struct bell *bell, uint64_t milliseconds);
// It takes none of the program's signals. Returns an errno, or 0.
int own_thread_start(const char *name, void *(*run)(void *));
void thread_sleep(uint64_t microseconds);
int32_t thread_id(void);
// Leaves both alone when they are not known.
void thread_find_stack(void **lowest, size_t *size);

// The process.

int32_t process_id(void);
// NULL when it is not set.
const char *process_variable(const char *name);
// NULL removes it.
bool process_set_variable(const char *name, const char *value);
// The caller frees it. NULL when it is not known.
char *process_program(void);
// Visits those after the program's name until `visit` returns false.
void process_visit_arguments(bool (*visit)(const char *argument, void *state), void *state);
// Differs among processes, even those with one id.
uint64_t process_random(void);
void process_after_fork(void (*in_child)(void));
// Writes the parts to standard error in one piece. The handler of a crash may use it.
void process_complain(const char *first, const char *second, const char *third);
// To a descriptor that the launcher passed on.
__attribute__((format(printf, 2, 3))) bool process_tell(int descriptor, const char *format, ...);

// Of a file that exists, from the root and through no link. The caller frees it.
char *path_whole(const char *path);
// Gives a path that a user wrote forward slashes.
void path_use_slashes(char *path);
// `to` has room for twice the size. Returns the end of the text, or NULL.
char *text_from_utf16(char *to, struct span wide, bool is_big_endian);

// Libraries.

// For good. `path` becomes the whole path, which lasts.
void *library_load(const char **path, struct error *error);
void *library_symbol(void *library, const char *name);
// Where the library that holds the address begins, or NULL.
const void *library_base(const void *address);

struct library_marks {
    unsigned version[4]; // zeros when it has none
    char build_id[65];   // in hexadecimal, or ""
};

// False unless the file is one of this system's 64-bit libraries.
bool library_read_marks(struct span file, struct library_marks *marks);
