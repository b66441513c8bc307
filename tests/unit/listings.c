#include "tests/unit/listings.h"

void read_listing(struct listing *listing, const char *source)
{
    static struct buffer text;
    struct span bytes = {(const uint8_t *)source, strlen(source)};
    if (strchr(source, '\n') == NULL) {
        text.size = 0;
        buffer_printf(&text, SOURCE_DIR "/tests/fuzz/seeds/%s.dasm", source);
        bytes = load(buffer_text(&text));
    }
    text.size = 0;
    buffer_append(&text, bytes.bytes, bytes.size);
    listing_read(listing, (char *)buffer_text(&text), false);
}
