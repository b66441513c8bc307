#include "replay/jit/host.h"
#include "replay/jit/windows/leftovers.h"
#include "shared/support/files.h"

void *library_load_instance(const char *real_path, const char **instance_path, struct error *error)
{
    static LIST(void *) loaded;
    leftovers_remove_at_exit();
    *instance_path = real_path;
    void *library = library_load(instance_path, error);
    bool is_second = false;
    LIST_EACH (earlier, loaded)
        is_second |= *earlier == library;
    if (!is_second && library != NULL)
        LIST_ADD(loaded) = library;
    AUTO_FREE char *copy = is_second ? leftover_copy(real_path) : NULL;
    const char *copy_path = copy;
    void *second = copy != NULL ? library_load(&copy_path, error) : NULL;
    if (second != NULL)
        *instance_path = copy_path;
    return second != NULL ? second : library;
}
