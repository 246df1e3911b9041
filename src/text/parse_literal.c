// Numbers as constants of a type, alone and in dense<...> and array<...>.
// Constants that are not held as bits become opaque attributes, spelt as MLIR would print them where that is cheap.
#include "text/number.h"
#include "text/parser.h"

static Loc loc_of(const Parser *p, const Number *number) { return loc_at(p, number->spelling.at); }

static _Noreturn void out_of_range(Parser *p, const Number *number, const Type *type) {
    parse_error(p, loc_of(p, number), "this number does not fit in %s", type_text(p->ctx, type));
}

// False if it needs more than 64 bits.
static bool magnitude_of(const Number *number, uint64_t *magnitude) {
    *magnitude = 0;
    for (int i = 0; i < number->digits.count; i++)
        if (__builtin_mul_overflow(*magnitude, number->is_hex ? 16 : 10, magnitude) ||
            __builtin_add_overflow(*magnitude, hex_value(number->digits.at[i]), magnitude))
            return false;
    return true;
}

int64_t parse_int(Parser *p) {
    if (peek(p) != '-' && !is_digit(peek(p))) expected(p, "an integer");
    Number number = parse_number(p);
    uint64_t magnitude;
    if (number.is_float) parse_error(p, loc_of(p, &number), "expected an integer, found a float");
    if (!magnitude_of(&number, &magnitude) || magnitude > (uint64_t)INT64_MAX + number.is_negative)
        parse_error(p, loc_of(p, &number), "this number does not fit in 64 bits");
    return (int64_t)(number.is_negative ? -magnitude : magnitude);
}

static void check_form(Parser *p, const Number *number, const Type *type) {
    const char *problem = NULL;
    if (type->kind == TYPE_FLOAT) {
        if (!number->is_float && !number->is_hex) problem = "needs a decimal point";
        if (number->is_negative && type->format == FLOAT_E8M0) problem = "cannot be negative";
        if (number->is_hex && number->is_negative) problem = "that is given by its bits takes no sign";
    } else if (type->kind == TYPE_INTEGER || type->kind == TYPE_INDEX) {
        if (number->is_float) problem = "cannot have a decimal point";
        if (number->is_negative && type->signedness == UNSIGNED) problem = "cannot be negative";
    } else {
        problem = "cannot be a number";
    }
    if (problem) parse_error(p, loc_of(p, number), "a constant of type %s %s", type_text(p->ctx, type), problem);
}

// A signless integer may be written as signed or as unsigned.
static bool integer_fits(const Type *type, bool is_negative, int bit_count, bool is_power_of_two) {
    bool is_signed = type->signedness == SIGNED || type->kind == TYPE_INDEX;
    if (!bit_count || bit_count != type->width) return bit_count <= type->width;
    return is_negative ? is_power_of_two : !is_signed;
}

static uint64_t number_bits(Parser *p, const Number *number, const Type *type) {
    check_form(p, number, type);
    if (number->is_float) {
        double size = decimal_to_double(scratch(p), number->digits);
        return float_from_double(type->format, number->is_negative ? -size : size);
    }
    uint64_t n;
    if (!magnitude_of(number, &n) ||
        !integer_fits(type, number->is_negative, n ? log2_floor(n) + 1 : 0, is_power_of_two(n)))
        out_of_range(p, number, type);
    return zero_extend(number->is_negative ? -n : n, type->width);
}

// 2^width - n, for an n of just that many bits.
static void negate(BigInt *n, int width) {
    for (int i = 0; i < n->count; i++) n->limbs[i] = ~n->limbs[i] & (uint32_t)low_mask(width - 32 * i);
    big_multiply_add(n, 1, 1);
    while (!n->limbs[n->count - 1]) n->count--;
}

static void spell_wide_integer(Parser *p, Buffer *out, const Number *number, const Type *type) {
    enum { MOST_DIGITS = 5000 }; // conversion takes quadratic time
    int count = number->digits.count;
    if (count > MOST_DIGITS) parse_error(p, loc_of(p, number), "an integer has at most %d digits", MOST_DIGITS);
    BigInt n = {NEW_ARRAY(scratch(p), uint32_t, count / 8 + 2)};
    for (int i = 0; i < count; i++)
        big_multiply_add(&n, number->is_hex ? 16 : 10, (uint32_t)hex_value(number->digits.at[i]));
    int ones = 0, bit_count = big_bit_count(&n);
    for (int i = 0; i < n.count; i++) ones += __builtin_popcount(n.limbs[i]);
    if (!integer_fits(type, number->is_negative, bit_count, ones == 1)) out_of_range(p, number, type);

    bool wraps = bit_count == type->width && !number->is_negative && type->signedness == SIGNLESS;
    if (wraps) negate(&n, type->width);
    if (wraps || (number->is_negative && ones)) put_char(out, '-');
    size_t room = 2 * (size_t)count;
    char *end = (char *)arena_take(scratch(p), room) + room, *start = big_digits(&n, end);
    put_text(out, (Text){start, (int)(end - start)});
}

static void spell_number(Parser *p, Buffer *out, const Number *number, const Type *type) {
    check_form(p, number, type);
    if (type->kind == TYPE_FLOAT && type->format != FLOAT_OTHER) {
        put_float(out, type->format, number_bits(p, number, type));
    } else if (type->kind == TYPE_FLOAT) {
        put_string(out, number->is_negative ? "-" : number->is_hex ? "0x" : "");
        put_text(out, number->digits);
    } else {
        spell_wide_integer(p, out, number, type);
    }
}

static const Attr *opaque_constant(Parser *p, Buffer *spelling, const Type *type, bool is_splat) {
    return intern_attr(p->ctx, &(Attr){ATTR_OPAQUE, is_splat, type, .text = buffer_text(spelling)});
}

const Attr *parse_number_attr(Parser *p, const Type *type) {
    Number number = parse_number(p);
    if (!type && accept_char(p, ':')) type = parse_type(p);
    if (!type) type = number.is_float ? float_type(p->ctx, FLOAT_F64) : integer_type(p->ctx, 64);
    if (is_held_as_bits(type)) return constant_attr(p->ctx, type, number_bits(p, &number, type));
    Buffer spelling = {scratch(p)};
    spell_number(p, &spelling, &number, type);
    return opaque_constant(p, &spelling, type, false);
}

static uint64_t parse_element_bits(Parser *p, const Type *type) {
    if (is_integer(type, 1) && accept(p, "true")) return 1;
    if (is_integer(type, 1) && accept(p, "false")) return 0;
    Number number = parse_number(p);
    return number_bits(p, &number, type);
}

const Attr *parse_dense_array(Parser *p) {
    expect_char(p, '<');
    Loc loc = here(p);
    const Type *type = parse_type(p);
    if (!has_bits(type) || type->kind == TYPE_INDEX || (type->width > 1 && type->width % 8))
        parse_error(p, loc, "an array<...> holds i1, or integers or floats of 1 to 8 whole bytes");
    bool is_signed = type->kind == TYPE_INTEGER && type->width > 1 && type->signedness != UNSIGNED;
    Array(int64_t) values = {0};
    if (!accept_char(p, '>')) {
        expect_char(p, ':');
        do {
            uint64_t bits = parse_element_bits(p, type);
            array_push(scratch(p), &values, is_signed ? sign_extend(bits, type->width) : (int64_t)bits);
        } while (list_goes_on(p, '>'));
    }
    return dense_array_attr(p->ctx, type, (Ints){values.at, values.count});
}

// The type of dense<...> comes last, so its elements are read twice: first for their shape, then for their values.

typedef struct {
    int rank; // -1 until an element or an empty list shows it
    int64_t sizes[MAX_RANK];
} LiteralShape;

static void skip_element(Parser *p, bool may_be_pair) {
    if (may_be_pair && accept_char(p, '(')) {
        skip_element(p, false);
        expect_char(p, ',');
        skip_element(p, false);
        expect_char(p, ')');
    } else if (peek(p) == '"') {
        parse_string(p);
    } else if (!accept(p, "true") && !accept(p, "false")) {
        parse_number(p);
    }
}

static void skip_elements(Parser *p, LiteralShape *shape, int depth) {
    Loc loc = here(p);
    int rank = depth;
    if (peek(p) == '[') {
        if (depth == MAX_RANK) parse_error(p, loc, "a constant has at most %d dimensions", MAX_RANK);
        int64_t count = 0;
        for (bool more = list_starts(p, '[', ']'); more; more = list_goes_on(p, ']'), count++)
            skip_elements(p, shape, depth + 1);
        if (shape->sizes[depth] != DYNAMIC && shape->sizes[depth] != count)
            parse_error(p, loc, "this list has %lld elements, but the one before has %lld", (long long)count,
                        (long long)shape->sizes[depth]);
        shape->sizes[depth] = count;
        if (count) return;
        rank++;
    } else {
        skip_element(p, true);
    }
    if (shape->rank >= 0 && shape->rank != rank) parse_error(p, loc, "these elements are not all nested equally deep");
    shape->rank = rank;
}

static const Attr *dense_of_bytes(Parser *p, const Type *type, const char *bytes, int64_t count) {
    int size = dense_element_size(type->element);
    bool is_splat = count && !memcmp(bytes, bytes + size, (size_t)((count - 1) * size));
    return intern_attr(p->ctx,
                       &(Attr){ATTR_DENSE, is_splat, type, .text = {bytes, (int)(is_splat ? 1 : count) * size}});
}

static char *room_for_elements(Parser *p, const Type *type, int64_t count) {
    int size = dense_element_size(type->element);
    if (count > INT32_MAX / size) parse_error(p, here(p), "this constant is larger than 2 GB");
    return arena_take(scratch(p), (size_t)(count * size));
}

static const Attr *read_elements(Parser *p, const Type *type, int64_t count) {
    int size = dense_element_size(type->element);
    char *bytes = room_for_elements(p, type, count);
    for (int64_t i = 0; i < count; i++) {
        while (accept_char(p, ',') || accept_char(p, '[') || accept_char(p, ']')) continue;
        uint64_t bits = parse_element_bits(p, type->element);
        for (int byte = 0; byte < size; byte++) bytes[i * size + byte] = (char)(bits >> 8 * byte);
    }
    return dense_of_bytes(p, type, bytes, count);
}

// The elements' bytes, or one element's. Those of i1 are packed eight to a byte.
static const Attr *read_hex_elements(Parser *p, const Type *type) {
    Loc loc = here(p);
    Text hex = parse_string(p);
    bool is_hex = hex.count >= 2 && hex.count % 2 == 0 && hex.at[0] == '0' && hex.at[1] == 'x';
    for (int i = 2; is_hex && i < hex.count; i++) is_hex = is_hex_digit(hex.at[i]);
    if (!is_hex) parse_error(p, loc, "expected \"0x\" and pairs of hex digits");

    int width = type->element->width, size = dense_element_size(type->element), given = hex.count / 2 - 1;
    int first = given ? hex_value(hex.at[2]) << 4 | hex_value(hex.at[3]) : 0;
    bool is_splat = given == size && (width != 1 || first == 0 || first == 0xff);
    bool is_whole = width == 1 ? given == type->lanes / 8 + (type->lanes % 8 != 0)
                               : given % size == 0 && given / size == type->lanes;
    if (!is_splat && !is_whole) parse_error(p, loc, "%d bytes do not make a %s", given, type_text(p->ctx, type));
    int64_t count = is_splat ? 1 : type->lanes;
    char *bytes = room_for_elements(p, type, count);
    for (int64_t i = 0; i < count * size; i++) {
        const char *pair = hex.at + 2 + 2 * (width == 1 ? i / 8 : i);
        unsigned byte = (unsigned)(hex_value(pair[0]) << 4 | hex_value(pair[1]));
        bytes[i] = (char)zero_extend(width == 1 ? byte >> i % 8 : byte, width - 8 * (int)(i % size));
    }
    return dense_of_bytes(p, type, bytes, count);
}

static void spell_element(Parser *p, Buffer *out, const Type *type) {
    const char *start = p->at;
    if (peek(p) == '"' && type->kind != TYPE_OPAQUE && !next_is(p, "\"0x"))
        expected(p, "a number, or \"0x\" and hex digits");
    if (peek(p) == '"' || (is_integer(type, 1) && is_letter(peek(p)))) {
        skip_element(p, false);
        put_text(out, text_since(p, start));
    } else if (type->kind == TYPE_COMPLEX) {
        for (const char *mark = "(,)"; *mark; mark++) {
            expect_char(p, *mark);
            put_char(out, *mark);
            if (mark[1]) spell_element(p, out, type->element);
        }
    } else {
        Number number = parse_number(p);
        spell_number(p, out, &number, type);
    }
}

static const Attr *spell_elements(Parser *p, const Type *type) {
    Buffer all = {scratch(p)};
    put_string(&all, "dense<");
    int opening = all.count, first = 0, length = 0;
    bool is_splat = true;
    for (char c; (c = peek(p)) != '>';) {
        if (c == ',' || c == '[' || c == ']') {
            accept_char(p, c);
            put_string(&all, c == ',' ? ", " : c == '[' ? "[" : "]");
            continue;
        }
        int start = all.count;
        spell_element(p, &all, type->element);
        if (!first) first = start, length = all.count - start;
        is_splat &= text_equal((Text){all.at + first, length}, (Text){all.at + start, all.count - start});
    }
    if (is_splat) {
        memmove(all.at + opening, all.at + first, (size_t)length);
        all.count = opening + length;
    }
    put_char(&all, '>');
    return opaque_constant(p, &all, type, is_splat);
}

const Attr *parse_dense(Parser *p, const Type *type) {
    expect_char(p, '<');
    const char *start = p->at;
    LiteralShape shape = {-1};
    for (int i = 0; i < MAX_RANK; i++) shape.sizes[i] = DYNAMIC;
    if (peek(p) != '>') skip_elements(p, &shape, 0);
    expect_char(p, '>');
    if (!type) type = (expect_char(p, ':'), parse_type(p));

    if (!type->element || type->kind == TYPE_COMPLEX || type->lanes == DYNAMIC)
        parse_error(p, loc_at(p, start), "dense<...> needs a type with a static shape, not %s",
                    type_text(p->ctx, type));
    if (shape.rank < 0 ? type->lanes : shape.rank && !ints_equal((Ints){shape.sizes, shape.rank}, type_shape(type)))
        parse_error(p, loc_at(p, start), "these elements do not have the shape of %s", type_text(p->ctx, type));

    const char *end = p->previous_end;
    p->previous_end = p->at = start;
    const Attr *attr = !is_held_as_bits(type->element) ? spell_elements(p, type)
                       : peek(p) == '"'                ? read_hex_elements(p, type)
                                                       : read_elements(p, type, shape.rank ? type->lanes : 1);
    advance_to(p, end);
    return attr;
}
