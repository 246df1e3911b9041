// NumPy's .npy files. One has six bytes of magic, two of version, the header's size, the header, and the elements:
//
//   \x93NUMPY 1 0 118 {'descr': '<i4', 'fortran_order': False, 'shape': (8, 8), }
//
// NumPy saves numbers that it has no name for, such as the bf16 of ml_dtypes, as so many raw bytes: '<V2'.
#include "interp/user_array.h"

#define MAGIC "\x93NUMPY"
#define SPACES " \t\r\n"

enum { MAGIC_SIZE = sizeof MAGIC - 1, SIZE_START = MAGIC_SIZE + 2 };

// What follows `'key':` in the header.
static const char *header_value(const InputSource *source, const char *header, const char *key) {
    const char *found = strstr(header, key);
    const char *colon = found ? strchr(found, ':') : NULL;
    if (!colon) reject_input(source, "is damaged: its header has no '%s'", key);
    return colon + 1 + strspn(colon + 1, SPACES);
}

// NULL for a kind of element that no function takes.
static const Type *element_of_kind(Context *ctx, char kind, int size) {
    static const FloatFormat floats[] = {[1] = FLOAT_E5M2, [2] = FLOAT_F16, [4] = FLOAT_F32, [8] = FLOAT_F64};
    switch (kind) {
    case 'f': return float_type(ctx, floats[size]);
    case 'b': return size == 1 ? integer_type(ctx, 1) : NULL;
    case 'i': return integer_type(ctx, 8 * size);
    case 'u': return intern_type(ctx, &(Type){TYPE_INTEGER, .width = 8 * size, .signedness = UNSIGNED});
    case 'V': return size > 2 ? NULL : float_type(ctx, size == 2 ? FLOAT_BF16 : FLOAT_E4M3FN);
    default: return NULL;
    }
}

// Such as '<i4': the order of bytes, the kind, and the size.
static void read_element(const InputSource *source, const char *value, UserArray *array) {
    bool is_plain = strlen(value) > 4 && strchr("'\"", value[0]) && strchr("<>|=", value[1]) &&
                    strchr("1248", value[3]) && value[4] == value[0];
    if (is_plain) {
        array->is_big_endian = value[1] == '>';
        array->is_raw = value[2] == 'V';
        array->item_size = value[3] - '0';
        array->element = element_of_kind(source->ctx, value[2], array->item_size);
    }
    if (array->element) return;
    int shown = (int)min64((int64_t)strspn(value, "'\"<>|=[]()0123456789MOSUVbcfimnsu"), 16);
    reject_input(source, "holds other things than integers, floats or booleans: its 'descr' is %.*s", shown, value);
}

static void read_shape(const InputSource *source, const char *value, Shape *shape) {
    if (*value++ != '(') reject_input(source, "is damaged: its 'shape' is no tuple");
    while (*(value += strspn(value, SPACES)) != ')') {
        if (*value < '0' || *value > '9') reject_input(source, "is damaged: its 'shape' has other things than sizes");
        read_size(source, &value, shape);
        value += strspn(value, "L" SPACES); // Python 2 wrote 8L
        value += *value == ',';
    }
}

static bool read_is_column_major(const InputSource *source, const char *value) {
    if (text_starts_with(text_of(value), "True")) return true;
    if (text_starts_with(text_of(value), "False")) return false;
    reject_input(source, "is damaged: its 'fortran_order' is neither True nor False");
}

// The header lies in the file, and the elements follow it.
static Text find_header(const InputSource *source, const uint8_t *file, size_t size) {
    enum { LARGEST_HEADER = 1 << 16 };
    if (size >= 2 && !memcmp(file, "PK", 2))
        reject_input(source, "is a zip archive, as numpy.savez writes; save one array with numpy.save");
    if (size < SIZE_START || memcmp(file, MAGIC, MAGIC_SIZE) != 0) reject_input(source, "is no .npy file");
    int version = file[MAGIC_SIZE];
    if (version < 1 || version > 3) reject_input(source, "is a .npy file of version %d; 1 to 3 are known", version);

    size_t start = SIZE_START + (version == 1 ? 2 : 4), header_size = 0;
    for (size_t i = start; start <= size && i > SIZE_START; i--) header_size = header_size << 8 | file[i - 1];
    if (start + header_size > size) reject_input(source, "is cut short: it ends within its header");
    if (header_size > LARGEST_HEADER) reject_input(source, "has a header of more than %d bytes", LARGEST_HEADER);
    return (Text){(const char *)file + start, (int)header_size};
}

UserArray read_npy(const InputSource *source, const uint8_t *file, size_t size) {
    Text in_file = find_header(source, file, size);
    const char *header = arena_text(&source->ctx->scratch, in_file).at;
    UserArray array = {.bytes = (const uint8_t *)in_file.at + in_file.count};
    read_element(source, header_value(source, header, "descr"), &array);
    read_shape(source, header_value(source, header, "shape"), &array.shape);
    bool is_column_major = read_is_column_major(source, header_value(source, header, "fortran_order"));

    int64_t needed = set_strides(source, &array, is_column_major) * array.item_size;
    int64_t present = file + size - array.bytes;
    if (present != needed)
        reject_input(source, "is %s: its shape takes %lld bytes, and %lld follow its header",
                     present < needed ? "cut short" : "too long", (long long)needed, (long long)present);
    return array;
}

static char kind_of_element(const Type *element) {
    if (element->kind == TYPE_FLOAT) return is_numpy_float(element) ? 'f' : 'V';
    if (element->width == 1) return 'b';
    return element->signedness == UNSIGNED ? 'u' : 'i';
}

void put_npy_header(Buffer *out, const Type *element, const Shape *shape) {
    enum { HEADER_START = SIZE_START + 2, ALIGNMENT = 64, ROOM_FOR_FIRST_SIZE = 21 };
    assert(!out->count && !out->sink);
    int item_size = npy_item_size(element);
    char kind = kind_of_element(element), order = item_size == 1 && kind != 'V' ? '|' : '<';
    put_text(out, (Text){MAGIC "\1\0\0\0", HEADER_START});
    put_format(out, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (", order, kind, item_size);

    int room = 0; // that NumPy leaves, so that the array can grow in its file
    for (int d = 0; d < shape->rank; d++) {
        int start = out->count;
        put_format(out, "%s%lld", d ? ", " : "", (long long)shape->sizes[d]);
        if (d == 0) room = ROOM_FOR_FIRST_SIZE - (out->count - start);
    }
    put_string(out, shape->rank == 1 ? ",), }" : "), }");
    put_format(out, "%*s\n", (int)round_up(out->count + room + 2, ALIGNMENT) - out->count - 1, "");

    int header_size = out->count - HEADER_START;
    out->at[SIZE_START] = (char)header_size;
    out->at[SIZE_START + 1] = (char)(header_size >> 8);
}
