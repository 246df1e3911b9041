// The program's memory: buffers of bytes that know which of their bits are defined, and the views that memrefs are.
// An address names its buffer in its high half, so no access can stray into another, or into one that reuses its room.
#pragma once

#include "interp/machine.h"

typedef enum { ON_HEAP, ON_STACK, GLOBAL, CONSTANT_GLOBAL } Storage;

// One byte. It starts as zeros, so memory that was never written is undefined.
typedef struct {
    uint8_t defined_bits;
    uint8_t bits; // of those that are not defined, the ones that are set here are poison
    uint8_t notes;
} Cell;

enum { CELL_LOOSE = LOOSE, CELL_MARKED = 1 }; // a mark lasts only as long as one op

// What malloc and the stack promise of any buffer, and the most that the interpreter's addresses can show.
enum { USUAL_ALIGNMENT = 16, GREATEST_ALIGNMENT = 1 << 30 };

struct Allocation {
    uint32_t id;
    Storage storage;
    int64_t size;
    int64_t alignment;    // that compiled code guarantees
    bool address_is_seen; // as a number, so the program may have aligned a view for itself
    Allocation *older;    // on the stack
    const Op *scope;      // the function or loop whose end frees it from there,
    int depth;            // in the call at this depth
    Cell cells[];
};

// These give and take the address of the first byte.
uint64_t allocate(Machine *m, int64_t size, int64_t alignment, Storage storage);
void deallocate(Machine *m, LaneValue address);
bool is_live(const Machine *m, LaneValue address);

// Frees what lies on the stack for a function that returns, or a loop or alloca_scope whose body ends.
void leave_scope(Machine *m, const Op *scope);

// An address moved by some bytes; poison if that takes it gigabytes away from its buffer.
LaneValue address_plus(LaneValue address, uint64_t bytes);

// The address as a number that the program may compute with.
LaneValue address_as_number(Machine *m, LaneValue address);

// Faults unless the address is sure to be a multiple of `promised`. `subject` says in the error what it is.
void require_aligned(Machine *m, LaneValue address, int64_t promised, const char *subject);

// That of a new buffer: the most of what the op asks for, what its elements need, and what malloc and the stack give.
int64_t guaranteed_alignment(const Op *op, const Type *element);

// How a scalar or vector lies in memory. The lanes of a row are packed, even if they are narrower than bytes.
typedef struct {
    int width;
    int64_t rows, columns, row_size;
    int64_t size, touched; // with and without the padding at its end
} MemoryLayout;

MemoryLayout layout_of(const Machine *m, const Type *type);

// An array of elements from an address on, ready to be read or written.
typedef struct {
    Machine *m;
    Allocation *allocation;
    uint64_t start; // in bytes
    MemoryLayout layout;
} Elements;

Elements elements_at(Machine *m, LaneValue address, const Type *type);
Cell *element_cells(const Elements *elements, uint64_t index); // faults if they are outside the buffer
void load_elements(const Elements *elements, uint64_t index, uint64_t stride, int64_t count, LaneValue *lanes);
void store_elements(const Elements *elements, uint64_t index, uint64_t stride, int64_t count, const LaneValue *lanes);

static inline void load_element(const Elements *elements, uint64_t index, LaneValue *lanes) {
    load_elements(elements, index, 0, 1, lanes);
}
static inline void store_element(const Elements *elements, uint64_t index, const LaneValue *lanes) {
    store_elements(elements, index, 0, 1, lanes);
}

// A memref. It lies in the lanes of its value, and is poison if its address is.
typedef struct {
    int64_t size, stride;
} Dimension;

typedef struct {
    LaneValue address;
    int64_t offset, rank;
    Dimension dims[];
} View;

static_assert(sizeof(View) == VIEW_LANES * sizeof(LaneValue) && sizeof(Dimension) == sizeof(LaneValue),
              "a view fills its lanes");

// Faults if the memref is poison.
const View *view_of(Machine *m, const Value *memref);

// The index of an element among the Elements at the view's address. It wraps, as the hardware's would.
static inline uint64_t view_index(const View *view, const int64_t *indices) {
    uint64_t index = (uint64_t)view->offset;
    for (int d = 0; d < view->rank; d++) index += (uint64_t)indices[d] * (uint64_t)view->dims[d].stride;
    return index;
}

// The address of the element with that index, if each takes `size` bytes.
static inline LaneValue view_address(const View *view, uint64_t index, int64_t size) {
    return address_plus(view->address, index * (uint64_t)size);
}

bool same_sizes(const View *a, const View *b);

// Calls `visit` with the indices of each element, in row-major order.
void view_walk(Machine *m, const View *view, void (*visit)(void *user, const int64_t *indices), void *user);

// Gives a view whose rank and sizes are set a new buffer, laid out as `type` says. `symbols` has the dynamic offset and
// strides of that layout; without it, they leave `gap` elements unused before the first row and after each.
void allocate_view(Machine *m, View *view, const Type *type, Ints symbols, int64_t gap, int64_t alignment,
                   Storage storage);

// The view of a global, which gets its buffer when it is first asked for.
const View *global_view(Machine *m, const Op *global);
