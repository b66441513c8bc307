"""The JIT's listings, as it or disasm prints them."""

HEADING = "; Assembly listing for method "


def listings(text):
    return [listing.strip() for listing in text.split(HEADING)[1:]]


def listings_by_title(text):
    return {listing.partition("\n")[0]: listing for listing in listings(text)}
