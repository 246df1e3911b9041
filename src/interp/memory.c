// Three layers: buffers, the elements that lie in them, and the views that index those.
#include "interp/memory.h"

#include "dialect/function.h"
#include "dialect/global.h"
#include "dialect/memory.h"
#include "interp/undefined.h"
#include "interp/window.h"
#include "ir/resource.h"

// Buffers

// A buffer starts in the middle of its addresses, so that a pointer may pass either end and come back.
// It is as aligned as is guaranteed and no more, so that a program which looks sees no luck.
static uint32_t first_byte(const Allocation *allocation) { return (1U << 31) + (uint32_t)allocation->alignment; }

static int64_t offset_in(const Allocation *allocation, LaneValue address) {
    return (int64_t)(uint32_t)address.bits - first_byte(allocation);
}

static uint32_t allocation_id(uint64_t address) { return (uint32_t)(address >> 32); }
static size_t allocation_size(int64_t size) { return sizeof(Allocation) + (size_t)size * sizeof(Cell); }
static int64_t size_charged(int64_t size) { return max64(size, 64); } // so that their number has a bound too

static bool has_id(const void *allocation, const void *id) {
    return ((const Allocation *)allocation)->id == *(const uint32_t *)id;
}

static Allocation *find_allocation(const Machine *m, uint32_t id) {
    return table_find(&m->allocations, hash_word(0, id), has_id, &id);
}

// What llvm.alloca takes outlasts any loop.
static const Op *allocation_scope(const Op *op) {
    bool outlasts_loops = op->kind == LLVM_ALLOCA;
    while (outlasts_loops ? !is_function(op) && op->kind != MEMREF_ALLOCA_SCOPE : !is_allocation_scope(op))
        op = op_parent(op);
    return op;
}

uint64_t allocate(Machine *m, int64_t size, int64_t alignment, Storage storage) {
    if (size_charged(size) > MAX_BUFFER_BYTES - m->buffer_bytes)
        refuse(m, "needs %s%lld bytes with %lld in use, and the interpreter has %d MiB",
               size == INT64_MAX ? "over " : "", (long long)size, (long long)m->buffer_bytes, MAX_BUFFER_BYTES >> 20);
    spend(m, size / 8);
    Allocation *allocation = memset(pool_take(m, allocation_size(size)), 0, allocation_size(size));
    do allocation->id = ++m->last_allocation_id;
    while (!allocation->id || find_allocation(m, allocation->id));
    allocation->storage = storage;
    allocation->size = size;
    allocation->alignment = min64(alignment, GREATEST_ALIGNMENT);
    if (storage == ON_STACK) {
        allocation->older = m->newest_on_stack;
        allocation->scope = allocation_scope(m->op);
        allocation->depth = m->depth;
        m->newest_on_stack = allocation;
    }
    table_add(&m->ctx->scratch, &m->allocations, hash_word(0, allocation->id), allocation);
    m->buffer_bytes += size_charged(size);
    return (uint64_t)allocation->id << 32 | first_byte(allocation);
}

static void release(Machine *m, Allocation *allocation) {
    table_remove(&m->allocations, hash_word(0, allocation->id), allocation);
    m->buffer_bytes -= size_charged(allocation->size);
    pool_give_back(m, allocation, allocation_size(allocation->size));
}

static Allocation *live_allocation(Machine *m, LaneValue address) {
    require_usable(m, address, "its address");
    uint32_t id = allocation_id(address.bits);
    Allocation *allocation = find_allocation(m, id);
    if (allocation) return allocation;
    if (!id || id > m->last_allocation_id)
        fault(m, "uses address 0x%llx, which is in no buffer", (unsigned long long)address.bits);
    fault(m, "uses the buffer at 0x%llx after its dealloc, or after the end of its alloca's scope",
          (unsigned long long)address.bits);
}

bool is_live(const Machine *m, LaneValue address) {
    return !(address.doubts & UNUSABLE) && find_allocation(m, allocation_id(address.bits));
}

void deallocate(Machine *m, LaneValue address) {
    Allocation *allocation = live_allocation(m, address);
    if (allocation->storage != ON_HEAP)
        fault(m, "frees %s", allocation->storage == ON_STACK ? "a buffer on the stack" : "a global");
    if (offset_in(allocation, address))
        fault(m, "frees an address %lld bytes into its buffer", (long long)offset_in(allocation, address));
    release(m, allocation);
}

static bool lies_within(const Op *op, const Op *around) {
    while (op && op != around) op = op_parent(op);
    return op;
}

void leave_scope(Machine *m, const Op *scope) {
    for (Allocation *top; (top = m->newest_on_stack) && top->depth == m->depth && lies_within(top->scope, scope);) {
        m->newest_on_stack = top->older;
        release(m, top);
    }
}

LaneValue address_plus(LaneValue address, uint64_t bytes) {
    LaneValue moved = {address.bits + bytes, address.doubts};
    if (allocation_id(moved.bits) != allocation_id(address.bits) && allocation_id(address.bits)) moved.doubts |= POISON;
    return moved;
}

// Alignment

int64_t guaranteed_alignment(const Op *op, const Type *element) {
    int64_t natural = buffer_alignment(element->scalable ? element->element : element);
    return max64(op_int(op, "alignment"), max64(natural, USUAL_ALIGNMENT));
}

LaneValue address_as_number(Machine *m, LaneValue address) {
    if (is_live(m, address)) live_allocation(m, address)->address_is_seen = true;
    return (LaneValue){address.bits, LOOSE};
}

void require_aligned(Machine *m, LaneValue address, int64_t promised, const char *subject) {
    if (promised <= 1 || !is_live(m, address)) return;
    const Allocation *allocation = live_allocation(m, address);
    bool is_multiple = (uint32_t)address.bits % promised == 0;
    bool is_luck = promised > allocation->alignment && !allocation->address_is_seen;
    if (is_multiple && !is_luck) return;
    if (!m->forgives_misalignment)
        fault(m, "promises an alignment of %lld, but %s lies %lld bytes into a buffer that is aligned to %lld",
              (long long)promised, subject, (long long)offset_in(allocation, address),
              (long long)allocation->alignment);
    m->has_forgiven_misalignment = true;
}

// Elements

MemoryLayout layout_of(const Machine *m, const Type *type) {
    int64_t lanes = lane_count(m, type);
    MemoryLayout layout = {scalar_of(type)->width, .size = size_in_memory(type) * (lanes / type->lanes)};
    layout.columns = is_vector(type) && type->rank ? dim_size(m, type, type->rank - 1) : 1;
    layout.rows = lanes / layout.columns;
    layout.row_size = layout.size / layout.rows;
    layout.touched = layout.size - layout.row_size + divide_up(layout.columns * layout.width, 8);
    return layout;
}

Elements elements_at(Machine *m, LaneValue address, const Type *type) {
    Allocation *allocation = live_allocation(m, address);
    return (Elements){m, allocation, (uint64_t)offset_in(allocation, address), layout_of(m, type)};
}

static inline Cell *cells_of(const Elements *elements, uint64_t index) {
    int64_t byte = (int64_t)(elements->start + index * (uint64_t)elements->layout.size);
    if (byte < 0 || byte > elements->allocation->size - elements->layout.touched)
        fault(elements->m, "is out of bounds: it touches %lld bytes at offset %lld of a buffer of %lld",
              (long long)elements->layout.touched, (long long)byte, (long long)elements->allocation->size);
    return &elements->allocation->cells[byte];
}

Cell *element_cells(const Elements *elements, uint64_t index) { return cells_of(elements, index); }

static LaneValue read_bits(Machine *m, const Cell *cells, uint64_t first_bit, int width) {
    const Cell *cell = &cells[first_bit / 8];
    uint64_t bits = 0, defined = 0;
    unsigned doubts = 0;
    for (int done = 0, shift = (int)(first_bit % 8); done < width; done += 8 - shift, shift = 0, cell++) {
        bits |= (uint64_t)(cell->bits >> shift) << done;
        defined |= (uint64_t)(cell->defined_bits >> shift) << done;
        doubts |= cell->notes & CELL_LOOSE;
    }
    if (zero_extend(bits & ~defined, width)) doubts |= POISON;
    return with_defined_bits(m, (LaneValue){bits, doubts}, defined, width);
}

static void write_bits(const Machine *m, Cell *cells, uint64_t first_bit, int width, LaneValue lane) {
    uint64_t defined = lane.doubts & UNUSABLE ? defined_bits(m, lane) : UINT64_MAX;
    uint64_t bits = lane.doubts & POISON ? UINT64_MAX : lane.bits & defined;
    Cell *cell = &cells[first_bit / 8];
    for (int done = 0, shift = (int)(first_bit % 8); done < width; done += 8 - shift, shift = 0, cell++) {
        uint8_t part = (uint8_t)(low_mask(width - done) << shift);
        cell->bits = (uint8_t)((cell->bits & ~part) | (bits >> done << shift & part));
        cell->defined_bits = (uint8_t)((cell->defined_bits & ~part) | (defined >> done << shift & part));
        cell->notes = (uint8_t)((lane.doubts & LOOSE) | (shift ? cell->notes : 0));
    }
}

// Most lanes are whole bytes of which nothing is in doubt, and take these short cuts.
static inline LaneValue read_lane(Machine *m, const Cell *row, int64_t column, int width) {
    if (width % 8) return read_bits(m, row, (uint64_t)(column * width), width);
    const Cell *first = row + column * (width / 8);
    uint64_t bits = 0;
    for (int i = width / 8; i--;) {
        if (first[i].defined_bits != UINT8_MAX || first[i].notes) return read_bits(m, first, 0, width);
        bits = bits << 8 | first[i].bits;
    }
    return (LaneValue){bits};
}

static inline void write_lane(const Machine *m, Cell *row, int64_t column, int width, LaneValue lane) {
    if (width % 8 || lane.doubts) {
        write_bits(m, row, (uint64_t)(column * width), width, lane);
        return;
    }
    Cell *cells = row + column * (width / 8);
    for (int i = 0; i < width / 8; i++) cells[i] = (Cell){UINT8_MAX, (uint8_t)(lane.bits >> 8 * i)};
}

void load_elements(const Elements *elements, uint64_t index, uint64_t stride, int64_t count, LaneValue *lanes) {
    const MemoryLayout layout = elements->layout;
    for (; count--; index += stride) {
        const Cell *cells = cells_of(elements, index);
        if (layout.rows == 1 && layout.columns == 1) { // a scalar, without the cost of the loops
            *lanes++ = read_lane(elements->m, cells, 0, layout.width);
            continue;
        }
        for (int64_t row = 0; row < layout.rows; row++, cells += layout.row_size)
            for (int64_t column = 0; column < layout.columns; column++)
                *lanes++ = read_lane(elements->m, cells, column, layout.width);
    }
}

void store_elements(const Elements *elements, uint64_t index, uint64_t stride, int64_t count, const LaneValue *lanes) {
    if (elements->allocation->storage == CONSTANT_GLOBAL) fault(elements->m, "writes to a constant global");
    const MemoryLayout layout = elements->layout;
    int padding = (int)(-layout.columns * layout.width & 7); // zeros, which fill the last byte of a row
    for (; count--; index += stride) {
        Cell *cells = cells_of(elements, index);
        for (int64_t row = 0; row < layout.rows; row++, cells += layout.row_size) {
            for (int64_t column = 0; column < layout.columns; column++)
                write_lane(elements->m, cells, column, layout.width, *lanes++);
            if (padding)
                write_bits(elements->m, cells, (uint64_t)(layout.columns * layout.width), padding, (LaneValue){0});
        }
    }
}

// Views

const View *view_of(Machine *m, const Value *memref) {
    const View *view = (const View *)lanes_of(m, memref);
    require_usable(m, view->address, "its memref");
    return view;
}

bool same_sizes(const View *a, const View *b) {
    if (a->rank != b->rank) return false;
    for (int d = 0; d < a->rank; d++)
        if (a->dims[d].size != b->dims[d].size) return false;
    return true;
}

void view_walk(Machine *m, const View *view, void (*visit)(void *user, const int64_t *indices), void *user) {
    Shape shape = {(int)view->rank};
    for (int d = 0; d < shape.rank; d++) {
        shape.sizes[d] = view->dims[d].size;
        if (!shape.sizes[d]) return;
    }
    int64_t indices[MAX_RANK] = {0};
    do {
        spend(m, 1);
        visit(user, indices);
    } while (next_position(&shape, indices));
}

// A sum of products that stays at INT64_MAX once it has overflowed.
static int64_t saturating_multiply_add(int64_t a, int64_t b, int64_t addend) {
    int64_t result;
    bool overflows = __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, addend, &result);
    return overflows ? INT64_MAX : result;
}

void allocate_view(Machine *m, View *view, const Type *type, Ints symbols, int64_t gap, int64_t alignment,
                   Storage storage) {
    int64_t strides[MAX_RANK], offset;
    int used = 0;
    memref_strides(type, strides, &offset);
    if (offset == DYNAMIC) offset = used < symbols.count ? symbols.at[used++] : gap;
    for (int d = 0; d < view->rank && used < symbols.count; d++)
        if (strides[d] == DYNAMIC) strides[d] = symbols.at[used++];

    int64_t count = saturating_multiply_add(1, max64(offset, 0), 1), compact_stride = 1; // up to the highest element
    bool is_empty = false;
    for (int d = (int)view->rank; d--;) {
        Dimension *dim = &view->dims[d];
        dim->stride = strides[d] == DYNAMIC ? compact_stride : strides[d];
        count = saturating_multiply_add(max64(dim->size - 1, 0), max64(dim->stride, 0), count);
        compact_stride = saturating_multiply_add(dim->size, max64(dim->stride, 1), gap);
        is_empty |= !dim->size;
    }
    view->offset = offset;
    int64_t size = is_empty ? 0 : saturating_multiply_add(count, layout_of(m, type->element).size, 0);
    view->address = (LaneValue){allocate(m, size, alignment, storage)};
}

typedef struct {
    const View *view;
    Elements elements;
    const Attr *value;
    int64_t done;
} Initialisation;

static void initialise_element(void *user, const int64_t *indices) {
    Initialisation *init = user;
    LaneValue lane = {attr_lane(init->value, init->done++)};
    store_element(&init->elements, view_index(init->view, indices), &lane);
}

const View *global_view(Machine *m, const Op *global) {
    View *view = map_get(&m->global_views, global);
    if (view) return view;
    const Type *type = global_type(m->ctx, global);
    Text name = symbol_name(global);
    if (!type) refuse(m, "cannot run: @%.*s holds other things than numbers, vectors and arrays", TEXT_ARG(name));
    require_runnable(m, type);
    if (!global_is_defined(global)) refuse(m, "cannot run: @%.*s is defined outside the module", TEXT_ARG(name));
    const Attr *value = global_value(m->ctx, global);
    if (!value) refuse(m, "cannot run: the value of @%.*s is " UNREADABLE_VALUE, TEXT_ARG(name));

    view = (View *)NEW_ARRAY(&m->ctx->scratch, LaneValue, lane_count(m, type));
    view->rank = type->rank;
    for (int d = 0; d < type->rank; d++) view->dims[d].size = type->shape[d];
    allocate_view(m, view, type, (Ints){0}, 0, global_alignment(global), GLOBAL);
    Initialisation init = {view, elements_at(m, view->address, type->element), value};
    if (value->kind == ATTR_DENSE) view_walk(m, view, initialise_element, &init);
    if (op_attr(global, "constant")) init.elements.allocation->storage = CONSTANT_GLOBAL;
    map_put(&m->ctx->scratch, &m->global_views, global, view);
    array_push(&m->ctx->scratch, &m->globals, global);
    return view;
}
