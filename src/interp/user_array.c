// What both forms of an array share, and its form as text:
//
//   0.5                      a scalar, or one value for every element
//   2x3xf16=1,2,3,4,5,6      spaces and brackets may stand between the values too
//   2x3xf16                  zeros
#include "interp/user_array.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "text/number.h"
#include "text/spelling.h"

#define DIGITS "0123456789"
#define SEPARATORS ", \t\r\n[]"

void reject_input(const InputSource *source, const char *format, ...) {
    char reason[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    diag_fail(&source->ctx->diag, argument_loc(source->argument), "the input '%s' %s", source->name, reason);
}

void read_size(const InputSource *source, const char **text, Shape *shape) {
    if (shape->rank == MAX_RANK) reject_input(source, "has more than %d dimensions", MAX_RANK);
    char *end;
    shape->sizes[shape->rank++] = strtoll(*text, &end, 10);
    *text = end;
}

int64_t set_strides(const InputSource *source, UserArray *array, bool is_column_major) {
    const Shape *shape = &array->shape;
    int64_t count = 1, most = MAX_BUFFER_BYTES / array->item_size;
    bool is_empty = false;
    for (int i = 0; i < shape->rank; i++) {
        int d = is_column_major ? i : shape->rank - 1 - i;
        if (shape->sizes[d] > most / count)
            reject_input(source, "has a shape that takes more than the interpreter's %d MiB", MAX_BUFFER_BYTES >> 20);
        array->strides[d] = count * array->item_size;
        count *= max64(shape->sizes[d], 1);
        is_empty |= !shape->sizes[d];
    }
    return is_empty ? 0 : count;
}

static const Type *element_named(const InputSource *source, Text name) {
    if (text_is(name, "index")) return index_type(source->ctx);
    for (int format = 0; format < FLOAT_OTHER; format++)
        if (text_is(name, float_layouts[format].name)) return float_type(source->ctx, (FloatFormat)format);

    const char *integer = name.at + (text_starts_with(name, "si") || text_starts_with(name, "ui"));
    char *end = NULL;
    long width = *integer == 'i' ? strtol(integer + 1, &end, 10) : 0;
    if (width < 1 || width > 64 || end != name.at + name.count)
        reject_input(source, "is neither values, nor a shape and a type as in 2x3xf16=1, nor @FILE.npy");
    return integer_type(source->ctx, (int)width);
}

static bool read_integer(const char *word, int width, uint64_t *bits) {
    *bits = !strcmp(word, "true");
    if (width == 1 && (*bits || !strcmp(word, "false"))) return true;

    char *end;
    int base = strstr(word, "0x") ? 16 : 10;
    errno = 0;
    *bits = *word == '-' ? (uint64_t)strtoll(word, &end, base) : strtoull(word, &end, base);
    bool has_wrapped = *word != '-' && *bits != zero_extend(*bits, width);
    return !*end && !errno && !has_wrapped && fits_width(*bits, width);
}

// strtod would depend on the locale.
static bool read_decimal(Arena *scratch, const char *word, double *value) {
    int whole = (int)strspn(word, DIGITS);
    const char *fraction = word + whole + (word[whole] == '.');
    const char *end = fraction + strspn(fraction, DIGITS);
    if (!whole && end == fraction) return false;
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = exponent + strspn(exponent, DIGITS);
        if (end == exponent) return false;
    }
    if (*end) return false;
    *value = decimal_to_double(scratch, arena_printf(scratch, "%.*s.%s", whole, word, fraction));
    return isfinite(*value);
}

static bool read_float(Arena *scratch, const char *word, FloatFormat format, uint64_t *bits) {
    bool is_negative = *word == '-';
    word += is_negative || *word == '+';
    double value = !strcmp(word, "nan") ? NAN : INFINITY;
    if (!isnan(value) && strcmp(word, "inf") != 0 && !read_decimal(scratch, word, &value)) return false;
    *bits = float_from_double(format, is_negative ? -value : value);
    return !isfinite(value) == !isfinite(float_to_double(format, *bits));
}

static void put_value(const InputSource *source, Buffer *out, Text word, const Type *element) {
    Arena *scratch = &source->ctx->scratch;
    ArenaMark mark = arena_mark(scratch);
    const char *string = arena_text(scratch, word).at;
    uint64_t bits;
    bool is_valid = element->kind == TYPE_FLOAT ? read_float(scratch, string, element->format, &bits)
                                                : read_integer(string, element->width, &bits);
    if (!is_valid) reject_input(source, "has '%.40s', which is no %s", string, type_text(source->ctx, element));
    arena_release(scratch, mark);
    for (int i = 0; i < npy_item_size(element); i++) put_char(out, (char)(bits >> 8 * i));
}

// Reads `2x3xf16=`, and gives what follows it.
static const char *read_shape_and_element(const InputSource *source, const char *text, UserArray *array) {
    array->shape.rank = 0;
    for (size_t digits; (digits = strspn(text, DIGITS)) && text[digits] == 'x'; text++)
        read_size(source, &text, &array->shape);
    Text name = {text, (int)strcspn(text, "=")};
    array->element = element_named(source, name);
    return text[name.count] ? text + name.count + 1 : "0";
}

// A file's name that lacks its `@` is taken for a type, as that error says what is missing.
static bool names_its_type(const char *text) {
    size_t digits = strspn(text, DIGITS);
    bool is_hex = text_starts_with(text_of(text), "0x") &&
                  2 + strspn(text + 2, DIGITS "abcdefABCDEF") == strcspn(text, SEPARATORS);
    bool starts_with_size = digits && text[digits] == 'x' && !is_hex;
    return starts_with_size || strchr(text, '=') || strstr(text, ".np");
}

UserArray read_array_text(const InputSource *source, const char *text, const UserArray *model) {
    UserArray array = *model;
    if (names_its_type(text)) text = read_shape_and_element(source, text, &array);
    bool is_complete = array.shape.rank != UNRANKED && has_bits(array.element);
    for (int d = 0; d < array.shape.rank; d++) is_complete &= array.shape.sizes[d] != DYNAMIC;
    if (!is_complete)
        reject_input(source, "needs a shape and a type, as in 2x3xf16=1, to be a %s",
                     type_text(source->ctx, source->argument->type));

    array.item_size = npy_item_size(array.element);
    int64_t needed = set_strides(source, &array, false), count = 0;
    Buffer values = {&source->ctx->scratch};
    for (; *(text += strspn(text, SEPARATORS)); count++) {
        Text word = {text, (int)strcspn(text, SEPARATORS)};
        put_value(source, &values, word, array.element);
        text += word.count;
    }
    if (count == 1)
        memset(array.strides, 0, sizeof array.strides);
    else if (count != needed)
        reject_input(source, "has %lld values where %lld are needed, or one for all", (long long)count,
                     (long long)needed);
    array.bytes = (const uint8_t *)values.at;
    return array;
}
