// Chooses among target frameworks, by their short names.
#include <ctype.h>

#include "record/launch/target/kinds.h"

struct framework {
    bool is_portable;
    bool is_standard;
    long major;
    long minor;
};

// .NET Framework's names, such as net48, have no dot.
static struct framework read_framework(const char *name)
{
    struct framework framework = {.is_standard = strncasecmp(name, "netstandard", strlen("netstandard")) == 0};
    const char *number = name + strcspn(name, "0123456789");
    bool is_known = framework.is_standard || strncasecmp(name, "netcoreapp", strlen("netcoreapp")) == 0 ||
                    (strncasecmp(name, "net", strlen("net")) == 0 && number == name + strlen("net"));
    char *end;
    framework.major = strtol(number, &end, 10);
    if (is_known && end[0] == '.' && isdigit((unsigned char)end[1])) {
        framework.minor = strtol(end + 1, &end, 10);
        framework.is_portable = *end == '\0';
    }
    return framework;
}

bool framework_is_portable(const char *framework)
{
    return read_framework(framework).is_portable;
}

static bool is_better(struct framework one, struct framework other)
{
    if (one.is_standard != other.is_standard)
        return other.is_standard;
    return one.major != other.major ? one.major > other.major : one.minor > other.minor;
}

const char *framework_choose(const struct request *request, const char *owner, const struct text_list *frameworks)
{
    const char *wanted = request->settings->framework;
    AUTO_FREE_BY(buffer_free) struct buffer all = {0};
    const char *best = NULL;
    long too_new = 0;
    LIST_EACH (name, *frameworks) {
        if (wanted != NULL && strcasecmp(*name, wanted) == 0)
            return *name;
        struct framework framework = read_framework(*name);
        buffer_printf(&all, "%s%s", all.size > 0 ? ", " : "", *name);
        if (framework.is_portable && framework.major > request->major)
            too_new = framework.major;
        else if (framework.is_portable && (best == NULL || is_better(framework, read_framework(best))))
            best = *name;
    }
    if (wanted != NULL)
        error_set(request->error, "%s is not built for %s, but for %s", owner, wanted, buffer_text(&all));
    else if (best == NULL && too_new > 0)
        error_set(request->error, "%s is built for %s, which .NET %ld cannot run; pass --runtime %ld", owner,
                  buffer_text(&all), request->major, too_new);
    else if (best == NULL)
        error_set(request->error, "%s is built only for %s; to try one of those, pass --framework", owner,
                  buffer_text(&all));
    else if (frameworks->count > 1)
        request->settings->notify("%s: taking %s of %s; --framework chooses", owner, best, buffer_text(&all));
    return wanted == NULL ? best : NULL;
}
