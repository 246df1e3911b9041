#include "interp/packing.h"

#include "dialect/packed.h"

static size_t view_size(const View *view) { return sizeof *view + (size_t)view->rank * sizeof *view->dims; }

// The bytes from an address to the end of its buffer.
static Elements rest_of_buffer(Machine *m, LaneValue address, int64_t *count) {
    Elements bytes = elements_at(m, address, integer_type(m->ctx, 8));
    *count = bytes.allocation->size - (int64_t)bytes.start;
    spend(m, *count / 8);
    return bytes;
}

void pack_view(Machine *m, const View *view, const Type *narrow, View *to) {
    int width = narrow->element->width, per_byte = elements_per_byte(narrow);
    int64_t count;
    Elements old = rest_of_buffer(m, view->address, &count);
    LaneValue address = {allocate(m, divide_up(count, per_byte), GREATEST_ALIGNMENT, ON_HEAP)};
    Elements packed = elements_at(m, address, integer_type(m->ctx, 8));
    for (int64_t i = 0; i < count; i++) {
        Cell element = *element_cells(&old, (uint64_t)i), *byte = element_cells(&packed, (uint64_t)(i / per_byte));
        byte->bits |= (uint8_t)(zero_extend(element.bits, width) << i % per_byte * width);
        byte->defined_bits |= (uint8_t)(zero_extend(element.defined_bits, width) << i % per_byte * width);
    }
    if (packs_flat(narrow)) {
        *to = (View){address, .rank = 1};
        to->dims[0] = (Dimension){divide_up(count, per_byte), 1};
    } else {
        memcpy(to, view, view_size(view));
        to->address = address;
    }
}

const View *unpacked_view(Machine *m, const View *packed, const Type *narrow, const View *model) {
    int width = narrow->element->width, per_byte = elements_per_byte(narrow);
    int64_t count;
    Elements bytes = rest_of_buffer(m, packed->address, &count);
    const View *shape = packs_flat(narrow) ? model : packed;
    View *view = arena_copy(&m->ctx->scratch, shape, view_size(shape));
    view->address = (LaneValue){allocate(m, max64(count, 0) * per_byte, USUAL_ALIGNMENT, ON_HEAP)};
    Elements elements = elements_at(m, view->address, integer_type(m->ctx, 8));
    for (int64_t i = 0; i < count * per_byte; i++) {
        Cell byte = *element_cells(&bytes, (uint64_t)(i / per_byte));
        int shift = (int)(i % per_byte) * width;
        *element_cells(&elements, (uint64_t)i) =
            (Cell){(uint8_t)(byte.defined_bits >> shift), (uint8_t)(byte.bits >> shift), byte.notes};
    }
    return view;
}
