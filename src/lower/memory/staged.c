// Vectors whose lanes are read and written one at a time.
#include "lower/memory/access.h"
#include "lower/values/registers.h"

Address temporary(Lowering *l, int64_t size, bool is_scalable) {
    LirFunction *fn = l->builder.fn;
    int taken = l->temporaries_taken++;
    int found = taken;
    while (found < l->temporaries.count && fn->slots.at[l->temporaries.at[found].slot].is_scalable != is_scalable)
        found++;
    if (found == l->temporaries.count) {
        int object = new_slot(l, size, 16, is_scalable).object;
        array_push(l->arena, &l->temporaries, (Temporary){fn->slots.count - 1, object});
    }
    Temporary chosen = l->temporaries.at[found];
    l->temporaries.at[found] = l->temporaries.at[taken];
    l->temporaries.at[taken] = chosen;
    fn->slots.at[chosen.slot].size = max64(fn->slots.at[chosen.slot].size, size);
    return (Address){emit(l, (LirInst){LIR_SLOT, LIR_I64, .imm = chosen.slot}), .alignment = 16,
                     .object = chosen.object};
}

Staged stage_empty(Lowering *l, const Walk *walk, const Type *type) {
    if (walk && walk->is_unrolled && !type->scalable) return (Staged){new_lanes(l, type)};
    return (Staged){{type}, temporary(l, dense_bytes(type), type->scalable)};
}

Staged stage(Lowering *l, const Walk *walk, Val val) {
    if (!is_vector(val.type) || (walk && walk->is_unrolled && !val.type->scalable)) return (Staged){val};
    Staged staged = stage_empty(l, NULL, val.type);
    store_dense(l, val, staged.address);
    return staged;
}

Val unstage(Lowering *l, Staged staged) {
    return staged.address.base ? load_dense(l, staged.val.type, staged.address) : staged.val;
}

Address staged_address(Lowering *l, Staged staged, LirValue lane) {
    return advanced(l, staged.address, word_times(l, lane, container_of(width_of(staged.val.type)) / 8));
}

static Lane *mapped_lane(Lowering *l, Staged staged, LirValue lane) {
    int64_t number = 0;
    if (is_vector(staged.val.type) && !is_known(l, lane, &number)) UNREACHABLE();
    return &staged.val.lanes[number];
}

Val staged_lane(Lowering *l, Staged staged, LirValue lane) {
    const Type *element = scalar_of(staged.val.type);
    if (staged.address.base) return load_dense(l, element, staged_address(l, staged, lane));
    return (Val){element, .lanes = mapped_lane(l, staged, lane)};
}

void set_staged_lane(Lowering *l, Staged staged, LirValue lane, Val scalar) {
    if (staged.address.base)
        store_dense(l, scalar, staged_address(l, staged, lane));
    else
        *mapped_lane(l, staged, lane) = scalar.lanes[0];
}

Val lane_by_lane(Lowering *l, const Type *type, Vals operands, EachLane *each, const void *user) {
    Walk walk = begin_walk(type);
    Staged *staged = NEW_ARRAY(l->arena, Staged, operands.count);
    Staged result = stage_empty(l, &walk, type);
    Val *scalars = NEW_ARRAY(l->arena, Val, operands.count);
    for (int i = 0; i < operands.count; i++) staged[i] = stage(l, &walk, operands.at[i]);
    while (next_lane(l, &walk)) {
        for (int i = 0; i < operands.count; i++) scalars[i] = staged_lane(l, staged[i], walk.lane);
        set_staged_lane(l, result, walk.lane, each(l, (Vals){scalars, operands.count}, user));
    }
    return unstage(l, result);
}
