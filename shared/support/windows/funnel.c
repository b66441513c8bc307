#include "shared/support/funnel.h"

#include "shared/support/files.h"

bool funnel_open(struct funnel *funnel)
{
    int file = temporary_file_create();
    funnel->stream = file >= 0 ? fdopen(file, "wb") : NULL;
    return funnel->stream != NULL;
}

bool funnel_drain(struct funnel *funnel)
{
    int64_t size = fflush(funnel->stream) == 0 && !ferror(funnel->stream) ? _ftelli64(funnel->stream) : -1;
    char block[1 << 16];
    for (int64_t done = 0; done < size; done += (int64_t)sizeof block) {
        size_t step = MIN(sizeof block, (size_t)(size - done));
        if (!file_read_at(fileno(funnel->stream), block, step, (uint64_t)done) ||
            !funnel->take(funnel->owner, block, step))
            return false;
    }
    return size >= 0 && fseek(funnel->stream, 0, SEEK_SET) == 0;
}

bool funnel_close(struct funnel *funnel)
{
    bool is_whole = funnel_drain(funnel);
    fclose(funnel->stream);
    funnel->stream = NULL;
    return is_whole;
}
