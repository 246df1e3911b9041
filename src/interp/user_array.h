// The arrays that a user gives a function, and gets from it: as text such as `2x3xf16=1,2,3,4,5,6`, or as .npy files.
// Nothing in them is trusted. An array that has been read has a byte for every position of its shape.
#pragma once

#include "interp/interp.h"
#include "interp/window.h"

// An input that is being read for an argument.
typedef struct {
    Context *ctx;
    const Value *argument; // errors are shown there
    const char *name;      // of its file, or else its text
} InputSource;

typedef struct {
    const Type *element;
    bool is_raw; // NumPy has no name for its numbers, so `element` is a guess from their size
    Shape shape;
    const uint8_t *bytes;
    int64_t strides[MAX_RANK]; // in bytes
    int item_size;
    bool is_big_endian;
} UserArray;

// Leaves with "the input 'NAME' ...".
_Noreturn void reject_input(const InputSource *source, const char *format, ...) PRINTF_LIKE(2);

// Adds the size that `*text` starts with to the shape, and moves past it.
void read_size(const InputSource *source, const char **text, Shape *shape);

// Sets the strides from the shape, and gives the number of elements. It rejects more than the interpreter can hold.
int64_t set_strides(const InputSource *source, UserArray *array, bool is_column_major);

// `model` has the shape and the element of text that does not name its own.
UserArray read_array_text(const InputSource *source, const char *text, const UserArray *model);

UserArray read_npy(const InputSource *source, const uint8_t *file, size_t size);

// The elements follow in row-major order, each in `npy_item_size` bytes with the lowest first.
void put_npy_header(Buffer *out, const Type *element, const Shape *shape);

static inline int npy_item_size(const Type *element) {
    return (int)next_power_of_two((uint64_t)divide_up(element->width, 8));
}

// Whether NumPy itself has floats of this type.
static inline bool is_numpy_float(const Type *type) {
    return is_float(type, FLOAT_F16) || is_float(type, FLOAT_F32) || is_float(type, FLOAT_F64);
}

// Whether 64 bits are a signed or an unsigned number of `width` bits.
static inline bool fits_width(uint64_t bits, int width) {
    return bits == zero_extend(bits, width) || (int64_t)bits == sign_extend(bits, width);
}
