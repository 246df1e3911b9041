// A gather from a small memref keeps all of it in registers, and looks the lanes up there.
//
//   %levels = memref.get_global @levels : memref<16xi8>          ldr q1, levels       (before any loop)
//   vector.gather %levels[%c0] [%codes], ...                     tbl v0, {v1}, codes
//
// That reads elements which no index names. So the memref's type must show that they are there.
#include "lir/analysis/sums.h"
#include "lower/memory/gather.h"
#include "lower/memory/memref.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"
#include "lower/values/origins.h"

// In instructions for each lane: an index is loaded or moved, then an element, which is then put in its place.
// SVE's gathers take half of that on the Neoverse models, with the widening and narrowing around them.
enum { COST_OF_TWO_LANES = 6, COST_OF_TWO_GATHERED_LANES = 3 };

typedef struct {
    Address start;
    int64_t entries; // 0 if there is no table
    LirValue origin; // the entry that the indices count from
} LookUpTable;

// All the elements, if they lie in order without gaps.
static LookUpTable whole_memref(Lowering *l, const Scattered *lanes) {
    const Type *type = lanes->memref.type;
    LookUpTable table = {element_address(l, lanes->memref, NULL), 1, word(l, 0)};
    for (int d = type->rank - 1; d >= 0; d--) {
        int64_t size;
        if (!is_known(l, lanes->memref.memref->sizes[d], &size) || size > MAX_TABLE_ENTRIES) return (LookUpTable){0};
        if (lanes->memref.memref->strides[d] != word(l, table.entries)) return (LookUpTable){0};
        table.origin = word_add(l, table.origin, word_times(l, lanes->origin[d], table.entries));
        table.entries *= size;
        if (table.entries > MAX_TABLE_ENTRIES) return (LookUpTable){0};
    }
    return table;
}

// One row of a larger memref, as of a codebook for each block. An index may run on into the next row, so facts must
// show that none does. And only a lane that is on shows that the row itself exists.
static LookUpTable row_of_memref(Lowering *l, const Scattered *lanes) {
    int last = lanes->memref.type->rank - 1;
    int64_t size;
    bool is_dense = lanes->memref.memref->strides[last] == word(l, 1);
    if (!is_dense || !is_known(l, lanes->memref.memref->sizes[last], &size)) return (LookUpTable){0};

    IntFacts indices = facts_about(l, lanes->indices);
    bool stays_in_row = lanes->origin[last] == word(l, 0) && indices.low >= 0 && indices.high < size;
    if (!stays_in_row || !has_every_lane_on(l, lanes->tile)) return (LookUpTable){0};
    return (LookUpTable){lanes->tile->start, indices.high + 1, word(l, 0)};
}

// The constant that holds the whole table, or NULL. If there is one, the table starts `*offset` bytes into it.
static const LirSymbol *constant_holding(Lowering *l, LookUpTable table, int entry_size, int64_t *offset) {
    LirSum address = lir_sum_of(l->builder.fn, pointer_of(l, table.start));
    if (address.count != 1 || address.terms[0].factor != 1) return NULL;
    const LirInst *base = lir_inst(l->builder.fn, address.terms[0].value);
    if (base->op != LIR_ADDRESS) return NULL;

    const LirSymbol *symbol = base->symbol;
    bool is_final = symbol->is_constant && symbol->is_defined && !symbol->is_weak;
    *offset = (int64_t)address.constant;
    return is_final && *offset >= 0 && *offset <= symbol->size - table.entries * entry_size ? symbol : NULL;
}

static Val constant_entries(Lowering *l, const Type *type, const LirSymbol *symbol, int64_t offset) {
    Val bytes = new_lanes(l, flat_type(l, dense_bytes(type), false, integer_type(l->ctx, 8)));
    Text contents = symbol->contents; // they repeat, and none means zeros
    for (int i = 0; i < lane_count(bytes.type); i++) {
        uint8_t byte = contents.count ? (uint8_t)contents.at[(offset + i) % contents.count] : 0;
        bytes.lanes[i] = *constant_val(l, bytes.type->element, byte).lanes;
    }
    return bitcast_val(l, bytes, type);
}

// A table in memory is loaded and cut into planes. Whether that can be done before a loop is not known yet.
static int64_t cost_of_loading(LookUpTable table, int entry_size) {
    int64_t registers = divide_up(table.entries * entry_size, MAX_VECTOR_BYTES);
    return registers * (1 + log2_floor((uint64_t)entry_size));
}

static int64_t cost_without_table(Lowering *l, const Type *type) {
    return lane_count(type) * (has_gathers(l, type) ? COST_OF_TWO_GATHERED_LANES : COST_OF_TWO_LANES) / 2;
}

// An entry's number fits a byte, so the sum may wrap.
static Val places_in(Lowering *l, LookUpTable table, Val indices) {
    const Type *bytes = with_ints(l, indices.type, 8);
    Val places = resized(l, indices, bytes, EXTEND_SIGN);
    Val origin = val_of_register(l, bytes->element, table.origin);
    return APPLY(l, LIR_ADD, places, broadcast_val(l, origin, bytes));
}

Val gathered_from_table(Lowering *l, const Scattered *lanes) {
    const Type *type = lanes->tile->type;
    LookUpTable table = row_of_memref(l, lanes);
    if (!table.entries) table = whole_memref(l, lanes);
    if (!can_look_up(l, type, table.entries)) return NO_VAL;

    int entry_size = width_of(type) / 8;
    int64_t offset;
    const LirSymbol *constant = constant_holding(l, table, entry_size, &offset);
    int64_t cost = cost_of_looking_up(l, type, table.entries);
    if (!constant) cost += cost_of_loading(table, entry_size);
    if (cost > cost_without_table(l, type)) return NO_VAL;

    const Type *all = flat_type(l, table.entries, false, type);
    Val entries = constant ? constant_entries(l, all, constant, offset) : load_dense(l, all, table.start);
    return looked_up(l, entries, places_in(l, table, lanes->indices));
}
