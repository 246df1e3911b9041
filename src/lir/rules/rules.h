// What the rows of opcodes.c point to. A row that leaves one out gets the safe default.
#pragma once

#include "lir/builder.h"

// fold_integers.c
LirFold fold_integers, fold_signed_division, fold_field;

// fold_sums.c
LirFold fold_sum;

// fold_compare.c
LirFold fold_compare, fold_select, fold_extreme;

// fold_vectors.c
LirFold fold_widen, fold_while, fold_zip, fold_repeat, fold_splat;

// facts.c
LirFactsRule facts_as_promised, facts_of_field, facts_of_abs, facts_of_count, facts_of_compare, facts_of_select,
    facts_of_widen, facts_of_moved_lanes, facts_of_splat, facts_of_products, facts_of_vscale, facts_of_iota,
    facts_of_grid;

// needs.c
LirNeeds needs_of_lanes, needs_of_zip, needs_of_unzip, needs_of_mmla, needs_of_halves, needs_of_widening,
    needs_of_store;

// expand.c
LirExpand extreme_by_select, abs_by_select, minimum_by_minnum, round_by_trunc;

// The instruction that made `value`, if it has this opcode and works on lanes like those of `type`.
static inline const LirInst *made_by(const LirFunction *fn, LirValue value, LirOp op, LirType type) {
    const LirInst *inst = lir_inst(fn, value);
    bool has_like_lanes = inst->type.form == type.form && lane_bits(inst->type.lane) == lane_bits(type.lane);
    return inst->op == op && has_like_lanes ? inst : NULL;
}
