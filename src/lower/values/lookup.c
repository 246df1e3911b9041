// Looking lanes up in a table that lies in registers.
//
// The instruction looks up bytes in a table of 16. So a longer table is cut into pages, each of which fills in its own
// lanes, and wider entries are cut into planes, which are looked up with the same indices and then interleaved:
//
//   table 0x1101 0x2202 0x3303      low plane 01 02 03      indices 2 0  ->  03 01
//                                  high plane 11 22 33                   ->  33 11      ->  0x3303 0x1101
#include "lower/values/compute.h"
#include "lower/values/move.h"

enum { PAGE_ENTRIES = 16 };

// Half of AArch64's vector registers, so that a table can stay in them through a loop.
enum { MAX_TABLE_REGISTERS = 16 };

static int plane_count(const Type *type) { return container_of(width_of(type)) / 8; }

static Layout layout_of_indices(Lowering *l, const Type *result) { return tightest_layout(l, with_ints(l, result, 8)); }

bool can_look_up(Lowering *l, const Type *result, int64_t entries) {
    if (entries < 1 || entries > MAX_TABLE_ENTRIES) return false;
    int64_t pages = divide_up(entries, PAGE_ENTRIES);
    if (pages * plane_count(result) > MAX_TABLE_REGISTERS) return false;

    // A scalable register may be longer than a page, and then nothing tells the pages apart.
    if (result->scalable) return pages == 1;
    return target_has(l, LIR_LOOK_UP, layout_of_indices(l, result).type, 0);
}

int64_t cost_of_looking_up(Lowering *l, const Type *result, int64_t entries) {
    int64_t pages = divide_up(entries, PAGE_ENTRIES);
    int planes = plane_count(result);
    int64_t look_ups = planes * pages;
    int64_t subtractions = pages - 1;
    int64_t joins = (int64_t)planes * log2_floor((uint64_t)planes);
    return register_count(result, layout_of_indices(l, result)) * (look_ups + subtractions + joins);
}

// One byte of each of the table's entries from `first` on, for as many as fit a register. `table` is its bytes.
static LirValue page_of(Lowering *l, Val table, int planes, int plane, int first) {
    int entries = lane_count(table.type) / planes;
    Val page = new_lanes(l, flat_type(l, PAGE_ENTRIES, false, table.type));
    for (int i = 0; i < PAGE_ENTRIES && first + i < entries; i++)
        page.lanes[i] = table.lanes[(first + i) * planes + plane];
    return *registers_of(l, page, tightest_layout(l, page.type), EXTEND_NONE);
}

static Val plane_looked_up(Lowering *l, Val table, int planes, int plane, Val indices) {
    Layout layout = indices.type->scalable ? own_layout(indices) : tightest_layout(l, indices.type);
    LirType bytes = LIR_TYPE(layout.type.form, LANE_I8);
    int count = register_count(indices.type, layout);
    const LirValue *places = registers_of(l, indices, layout, EXTEND_NONE);
    LirValue *found = NEW_ARRAY(l->arena, LirValue, count);
    for (int r = 0; r < count; r++) found[r] = lir_constant(&l->builder, bytes, 0);

    for (int first = 0; first < lane_count(table.type) / planes; first += PAGE_ENTRIES) {
        LirValue page = page_of(l, table, planes, plane, first);
        uint64_t entry;
        if (lir_constant_lane(l->builder.fn, page, 8, &entry) && entry == 0) continue;
        if (indices.type->scalable) page = emit(l, (LirInst){LIR_REPEAT, bytes, LIR_ARGS(page)});
        for (int r = 0; r < count; r++) {
            LirValue within = emit_with_constant(l, LIR_SUB, bytes, places[r], (uint64_t)first);
            found[r] = emit(l, (LirInst){LIR_LOOK_UP, bytes, LIR_ARGS(found[r], page, within)});
        }
    }
    return val_of_registers(l, indices.type, layout, found, EXTEND_NONE);
}

// The integers that `count` planes make, from the plane `first` on. They are joined in pairs, each by one shuffle.
static Val planes_looked_up(Lowering *l, Val table, int planes, int first, int count, Val indices) {
    if (count == 1) return plane_looked_up(l, table, planes, first, indices);
    Val low = planes_looked_up(l, table, planes, first, count / 2, indices);
    Val high = planes_looked_up(l, table, planes, first + count / 2, count / 2, indices);
    const Type *type = with_ints(l, indices.type, 8 * count);
    if (!type->scalable) return bitcast_val(l, interleaved(l, low, high), type);

    Val raised = apply_constant(l, LIR_SHL, resized(l, high, type, EXTEND_NONE), 4 * (uint64_t)count);
    return APPLY(l, LIR_OR, resized(l, low, type, EXTEND_ZERO), raised);
}

Val looked_up(Lowering *l, Val table, Val indices) {
    int planes = plane_count(table.type);
    const Type *all_bytes = flat_type(l, (int64_t)lane_count(table.type) * planes, false, integer_type(l->ctx, 8));
    const Type *containers = with_ints(l, table.type, 8 * planes);
    Val entries = resized(l, bits_of(l, table), containers, EXTEND_ZERO);
    Val bytes = bitcast_val(l, entries, all_bytes);

    Val places = resized(l, indices, with_ints(l, indices.type, 8), EXTEND_ZERO);
    Val found = planes_looked_up(l, bytes, planes, 0, planes, places);
    Val bits = resized(l, found, with_ints(l, indices.type, width_of(table.type)), EXTEND_NONE);
    return retyped(l, bits, with_element(l->ctx, indices.type, table.type->element));
}
