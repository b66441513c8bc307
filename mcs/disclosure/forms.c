// Reads a text in every way in which people write a value.
#include <ctype.h>
#include <math.h>

#include "mcs/disclosure/needle.h"
#include "shared/support/encodings.h"
#include "shared/support/text.h"

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define BYTE_SEPARATORS BLANKS ",:-_{}()[]"
// With the bytes of the no-break spaces that some cultures put between thousands.
#define DIGIT_SEPARATORS BLANKS "_'\xc2\xa0\xe2\x80\xaf"
#define MINUS_SIGN "\xe2\x88\x92"

enum {
    GUID_SIZE = 16,
    DECIMAL_BITS = 96,
    DECIMAL_SCALE_LIMIT = 28,
    // Smaller numbers are everywhere.
    FIRST_TELLING_NUMBER = 100000,
    SHORTEST_BASE64 = 8,
};

__extension__ typedef unsigned __int128 wide;

static void add_form(struct needle *needle, const char *name, enum reach reach, const void *bytes, size_t size)
{
    LIST_EACH (form, needle->forms)
        if (form->bytes.size == size && memcmp(form->bytes.bytes, bytes, size) == 0 && form->reach >= reach)
            return;
    struct form form = {name, reach, .fewest = size};
    buffer_append(&form.bytes, bytes, size);
    LIST_ADD(needle->forms) = form;
}

static void add_text(struct needle *needle, const char *text)
{
    struct buffer utf16 = {0};
    utf16_from_utf8(&utf16, (struct span){(const uint8_t *)text, strlen(text)});
    add_form(needle, "UTF-8", REACH_ANY_BYTES, text, strlen(text));
    add_form(needle, "UTF-16", REACH_ANY_BYTES, utf16.bytes, utf16.size);
    buffer_free(&utf16);
}

static void add_integer(struct needle *needle, const char *name, wide magnitude, bool is_negative)
{
    wide number = is_negative ? -magnitude : magnitude;
    wide bits = is_negative && magnitude > 0 ? ~number << 1 : number;
    struct form form = {name, REACH_VALUES, .fewest = 1};
    while (form.fewest < sizeof bits && bits >> 8 * form.fewest != 0)
        form.fewest *= 2;
    buffer_append(&form.bytes, &number, sizeof number);
    LIST_ADD(needle->forms) = form;
}

// 1.5 and 1.50 are stored differently. A constant in IL is built from its digits as an integer.
static void add_decimals(struct needle *needle, wide digits, long scale, bool is_negative)
{
    if (scale > 0 && digits >= FIRST_TELLING_NUMBER && digits >> DECIMAL_BITS == 0)
        add_integer(needle, "a decimal's digits", digits, false);
    for (; scale > 0 && digits > 0 && digits % 10 == 0; scale--)
        digits /= 10;
    for (; scale <= DECIMAL_SCALE_LIMIT && digits > 0 && digits >> DECIMAL_BITS == 0; scale++, digits *= 10) {
        const uint32_t words[] = {(uint32_t)is_negative << 31 | (uint32_t)scale << 16, (uint32_t)(digits >> 64),
                                  (uint32_t)digits, (uint32_t)(digits >> 32)};
        if (scale >= 0)
            add_form(needle, "a decimal", REACH_CONTENTS, words, sizeof words);
    }
}

// Adds the digits at `at` to `number`, which stays at its limit once it is too large, and returns their end.
static const char *take_digits(const char *at, unsigned base, wide *number)
{
    for (; isxdigit((unsigned char)*at); at++) {
        unsigned digit = (unsigned)(isdigit((unsigned char)*at) ? *at - '0' : tolower((unsigned char)*at) - 'a' + 10);
        if (digit >= base)
            break;
        *number = *number > (~(wide)0 - digit) / base ? ~(wide)0 : *number * base + digit;
    }
    return at;
}

// Such as C#'s "UL" and "m".
static bool is_suffix(const char *text)
{
    return text[strspn(text, "uUlLfFdDmM")] == '\0' && strlen(text) <= 2;
}

// `text` has no separators, and a point before any fraction.
static void add_number(struct needle *needle, const char *text)
{
    bool is_negative = text[0] == '-';
    const char *start = text + (is_negative || text[0] == '+');
    unsigned base = strncasecmp(start, "0x", 2) == 0 ? 16 : strncasecmp(start, "0b", 2) == 0 ? 2 : 10;
    wide digits = 0;
    if (base != 10) {
        const char *end = take_digits(start + 2, base, &digits);
        if (end > start + 2 && is_suffix(end)) {
            needle->is_number = true;
            add_integer(needle, "an integer", digits, is_negative);
        }
        return;
    }
    char *end;
    double number = strtod(text, &end);
    if (end == text || !is_suffix(end))
        return;
    needle->is_number = true;
    const char *point = take_digits(start, 10, &digits);
    const char *exponent = *point == '.' ? take_digits(point + 1, 10, &digits) : point;
    long scale = *point == '.' ? (long)(exponent - point - 1) : 0;
    if (tolower((unsigned char)*exponent) == 'e')
        scale -= (long)fmax(INT16_MIN, fmin(INT16_MAX, strtod(exponent + 1, NULL)));
    if (point == end)
        add_integer(needle, "an integer", digits, is_negative);
    else if (number == trunc(number) && fabs(number) < 0x1p64)
        add_integer(needle, "an integer", (wide)fabs(number), is_negative);
    float single = strtof(text, NULL);
    add_form(needle, "a double", REACH_VALUES, &number, sizeof number);
    if (single != 0 && (isfinite(single) || !isfinite(number))) {
        add_form(needle, "a float", REACH_VALUES, &single, sizeof single);
        add_form(needle, "a float", REACH_VALUES, &(double){single}, sizeof(double));
    }
    add_decimals(needle, digits, scale, is_negative);
    char *spelled = must_format("%.*s", (int)(end - text), text);
    add_text(needle, spelled);
    free(spelled);
}

// Of "." and ",", the one that is not `point` may stand between groups of digits.
static void add_number_with(struct needle *needle, char point)
{
    struct buffer plain = {0};
    bool has_minus = strncmp(needle->text, MINUS_SIGN, strlen(MINUS_SIGN)) == 0;
    buffer_append(&plain, "-", has_minus);
    bool is_grouped = true;
    for (const char *at = needle->text + (has_minus ? strlen(MINUS_SIGN) : 0); *at != '\0'; at++) {
        if (*at != point && strchr(".,", *at) != NULL)
            is_grouped &= strspn(at + 1, DIGITS) == 3 || (strspn(at + 1, DIGITS) == 2 && at[3] == *at);
        else if (strchr(DIGIT_SEPARATORS, *at) == NULL)
            buffer_append(&plain, *at == point ? "." : at, 1);
    }
    if (is_grouped)
        add_number(needle, buffer_text(&plain));
    buffer_free(&plain);
}

// .NET stores the first three groups with their low bytes first. A program may also keep it as text.
static void add_guid(struct needle *needle, const uint8_t *bytes)
{
    static const uint8_t order[GUID_SIZE] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
    uint8_t stored[GUID_SIZE];
    for (size_t i = 0; i < GUID_SIZE; i++)
        stored[i] = bytes[order[i]];
    add_form(needle, "a GUID", REACH_ANY_BYTES, stored, sizeof stored);
    for (unsigned style = 0; style < 4; style++) {
        struct buffer text = {0};
        for (size_t i = 0; i < GUID_SIZE; i++)
            buffer_printf(&text, style & 1 ? "%s%02X" : "%s%02x",
                          style & 2 && i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
        add_text(needle, buffer_text(&text));
        buffer_free(&text);
    }
}

// Such as "DE-AD", "de ad", "dead", "{0xde, 0xad}" or "\xde\xad", and every spelling of a GUID.
static void add_hex(struct needle *needle)
{
    struct buffer bytes = {0};
    const char *at = needle->text + strspn(needle->text, " \t{([");
    size_t groups = 0;
    for (size_t length = 1; length > 0; groups += length > 0) {
        at += strncasecmp(at, "0x", 2) == 0 || strncmp(at, "\\x", 2) == 0 ? 2 : 0;
        length = strspn(at, HEX_DIGITS);
        for (const char *end = at + length; at < end;) {
            char pair[3] = {0};
            size_t size = 2 - (size_t)(end - at) % 2;
            buffer_append(&bytes, &(uint8_t){(uint8_t)strtoul(memcpy(pair, at, size), NULL, 16)}, 1);
            at += size;
        }
        at += length > 0 ? strspn(at, BYTE_SEPARATORS) : 0;
    }
    if (*at == '\0' && bytes.size == GUID_SIZE)
        add_guid(needle, bytes.bytes);
    if (*at == '\0' && (groups > 1 || bytes.size >= sizeof(uint32_t) || (groups == 1 && !needle->is_number)))
        add_form(needle, "bytes", REACH_VALUES, bytes.bytes, bytes.size);
    wide number = 0;
    if (!needle->is_number && bytes.size >= sizeof(uint32_t) && bytes.size <= sizeof number &&
        *take_digits(needle->text, 16, &number) == '\0')
        add_integer(needle, "an integer", number, false);
    buffer_free(&bytes);
}

// Such as "{222, 173, 190, 239}", or an IPv4 address.
static void add_decimal_bytes(struct needle *needle)
{
    struct buffer bytes = {0};
    const char *at = needle->text + strspn(needle->text, "{([ ");
    // Zeros in front of a group belong to a large number.
    while (isdigit((unsigned char)*at) && (*at != '0' || strspn(at, DIGITS) == 1)) {
        unsigned long byte = strtoul(at, NULL, 10);
        if (byte > UINT8_MAX)
            break;
        buffer_append(&bytes, &(uint8_t){(uint8_t)byte}, 1);
        at += strspn(at, DIGITS);
        at += strspn(at, BYTE_SEPARATORS ".");
    }
    if (*at == '\0' && bytes.size >= sizeof(uint32_t))
        add_form(needle, "bytes", REACH_CONTENTS, bytes.bytes, bytes.size);
    buffer_free(&bytes);
}

static void add_base64(struct needle *needle)
{
    size_t length = strlen(needle->text);
    uint8_t *bytes = must_allocate(length, 1);
    size_t size = length >= SHORTEST_BASE64 ? bytes_from_base64(bytes, needle->text) : 0;
    // Up to two of them are padding.
    if (size + 2 >= SHORTEST_BASE64 / 4 * 3)
        add_form(needle, "Base64's bytes", REACH_VALUES, bytes, size);
    free(bytes);
}

void needle_prepare(struct needle *needle, const char *text)
{
    // What is copied from the list or from a file may bring blanks and a line end along.
    const char *start = text + strspn(text, BLANKS);
    size_t length = strlen(start);
    while (length > 0 && strchr(BLANKS, start[length - 1]) != NULL)
        length--;
    *needle = (struct needle){.text = length > 0 ? must_format("%.*s", (int)length, start) : must_duplicate(text)};
    add_text(needle, needle->text);
    add_number_with(needle, '.');
    if (strchr(text, ',') != NULL || !needle->is_number)
        add_number_with(needle, ',');
    add_hex(needle);
    add_decimal_bytes(needle);
    if (!needle->is_number)
        add_base64(needle);
}

void needle_free(struct needle *needle)
{
    LIST_EACH (form, needle->forms)
        buffer_free(&form->bytes);
    LIST_FREE(needle->forms);
    free(needle->text);
}
