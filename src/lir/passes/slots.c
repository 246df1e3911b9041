// A stack slot that is only loaded and stored, at constant places, is no memory at all.
//
//   store %slot, %zero                   jump ^loop(%zero)
//   ^loop:                               ^loop(%sum):
//     %sum = load %slot           =>       %next = add %sum, %x
//     store %slot, (add %sum, %x)          branch ^loop(%next), ...
//
// The slot is cut into cells that each fit a register. A cell's value is looked for when a load wants it, back through
// the blocks; where paths join, it becomes a parameter.
#include "lir/analysis/memory.h"
#include "lir/analysis/sums.h"
#include "lir/builder.h"
#include "lir/passes/passes.h"

// Twice the vector registers. A larger slot would only be spilled again.
enum { MAX_SLOT_BYTES = 1024 };

// Cells times the blocks that they may be looked for in, for each instruction. It keeps the time linear.
enum { WORK_PER_INST = 32, FREE_WORK = 1 << 16 };

typedef struct {
    int start, size; // in bytes
    LirType type;
    int first_block; // before which it has no value
} SlotCell;

typedef struct {
    LirList accesses;
    bool escapes;
    SlotCell **cell_at; // for each byte; NULL if the slot stays in memory
} SlotUse;

// A place in a slot. A scalable slot's are counted at vscale 1.
typedef struct {
    SlotUse *slot;
    int64_t offset;
} SlotPlace;

typedef struct {
    const SlotCell *cell;
    int block;
    LirValue value;
} CellValue;

typedef struct {
    LirBuilder builder;
    SlotUse *slots;
    SlotPlace *places;      // of each value that is an address in a slot, and of each access to one
    Table latest;           // a CellValue for a cell in a block
    Array(CellValue) joins; // new parameters, whose arguments are still to be found
    LirValue *replacement;
} Promotion;

// Finding the slots

static void note_sum(Promotion *p, LirValue value, SlotUse *slot) {
    const LirFunction *fn = p->builder.fn;
    bool is_scalable = fn->slots.at[slot - p->slots].is_scalable;
    LirSum sum = lir_sum_of(fn, value);
    int slot_terms = 0;
    bool is_constant = !is_scalable || !sum.constant;
    for (const LirTerm *term = sum.terms; term < sum.terms + sum.count; term++) {
        LirOp op = lir_inst(fn, term->value)->op;
        slot_terms += op == LIR_SLOT;
        if (op == LIR_VSCALE && is_scalable)
            sum.constant += term->factor;
        else
            is_constant &= op == LIR_SLOT && term->factor == 1;
    }
    slot->escapes |= !is_constant || slot_terms != 1 || sum.constant > MAX_SLOT_BYTES;
    if (!slot->escapes) p->places[value] = (SlotPlace){slot, (int64_t)sum.constant};
}

static void note_access(Promotion *p, LirValue value, SlotPlace place) {
    const LirFunction *fn = p->builder.fn;
    const LirInst *inst = lir_inst(fn, value);
    LirSlot slot = fn->slots.at[place.slot - p->slots];
    int64_t fitting = slot.is_scalable ? inst->access.scaled_offset : inst->imm;
    int64_t other = slot.is_scalable ? inst->imm : inst->access.scaled_offset;
    bool has_slots_units = !other && (inst->type.form >= FORM_SCALABLE) == slot.is_scalable;
    bool is_inside = fitting >= -place.offset && fitting <= slot.size - place.offset - lir_span(inst);
    place.slot->escapes |=
        !has_slots_units || !is_inside || inst->access.is_volatile || !lir_moves_every_lane(fn, inst);
    if (place.slot->escapes) return;
    p->places[value] = (SlotPlace){place.slot, place.offset + fitting};
    array_push(fn->arena, &place.slot->accesses, value);
}

static SlotUse *slot_addressed_by(const Promotion *p, LirValue value) {
    return lir_inst(p->builder.fn, value)->op == LIR_LOAD ? NULL : p->places[value].slot;
}

static void note_uses_by(Promotion *p, LirValue value) {
    const LirInst *inst = lir_inst(p->builder.fn, value);
    if (inst->op == LIR_SLOT) p->places[value] = (SlotPlace){&p->slots[inst->imm]};
    for (int i = 0; i < inst->count; i++) {
        SlotUse *slot = slot_addressed_by(p, inst->args[i]);
        if (!slot) continue;
        if (i == 0 && (inst->op == LIR_LOAD || inst->op == LIR_STORE))
            note_access(p, value, p->places[inst->args[0]]);
        else if (inst->op == LIR_ADD && lir_same_type(inst->type, LIR_I64))
            note_sum(p, value, slot);
        else
            slot->escapes = true;
    }
}

static void find_uses(Promotion *p) {
    const LirFunction *fn = p->builder.fn;
    for (const LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count; block++) {
        for (int i = 0; i < block->insts.count; i++) note_uses_by(p, block->insts.at[i]);
        note_uses_by(p, block->exit);
        for (const LirEdge *edge = block->edges; edge < block->edges + block->edge_count; edge++)
            for (int i = 0; i < edge->args.count; i++)
                if (slot_addressed_by(p, edge->args.at[i])) slot_addressed_by(p, edge->args.at[i])->escapes = true;
    }
}

// Cutting them into cells

static void add_cell(LirFunction *fn, SlotUse *slot, SlotCell cell) {
    SlotCell *kept = COPY_ARRAY(fn->arena, SlotCell, &cell, 1);
    for (int byte = cell.start; byte < cell.start + cell.size; byte++) slot->cell_at[byte] = kept;
}

// A cell for each access, which works if any two of them are the same or apart.
static bool cut_as_accessed(Promotion *p, SlotUse *slot, int first_block) {
    LirFunction *fn = p->builder.fn;
    for (int i = 0; i < slot->accesses.count; i++) {
        const LirInst *inst = lir_inst(fn, slot->accesses.at[i]);
        SlotCell cell = {(int)p->places[slot->accesses.at[i]].offset, lir_span(inst), inst->type, first_block};
        const SlotCell *known = slot->cell_at[cell.start];
        if (known && known->start == cell.start && known->size == cell.size) {
            bool lies_alike =
                known->type.form == cell.type.form && lane_bits(known->type.lane) == lane_bits(cell.type.lane);
            if (cell.type.form >= FORM_SCALABLE && !lies_alike) return false;
            continue;
        }
        for (int byte = cell.start; byte < cell.start + cell.size; byte++)
            if (slot->cell_at[byte]) return false;
        add_cell(fn, slot, cell);
    }
    return true;
}

// A trip of any loop around an access may leave a value for the next.
static int outermost_header(const LirFunction *fn, int block) {
    for (int loop = fn->blocks.at[block].loop; loop != NO_BLOCK; loop = fn->blocks.at[loop].outer_loop) block = loop;
    return block;
}

static void cut_into_cells(Promotion *p, int number, int64_t *work_left) {
    LirFunction *fn = p->builder.fn;
    SlotUse *slot = &p->slots[number];
    LirSlot memory = fn->slots.at[number];
    if (slot->escapes || memory.size > MAX_SLOT_BYTES || !slot->accesses.count) return;
    int first = outermost_header(fn, lir_inst(fn, slot->accesses.at[0])->block);
    int last = lir_inst(fn, array_last(&slot->accesses))->block;
    last = (int)max64(last, fn->blocks.at[outermost_header(fn, last)].loop_end);
    int size = fn->target->vector_bytes;
    int64_t work = divide_up(memory.size, size) * (last - first + 1);
    if (work > *work_left) return;
    *work_left -= work;

    slot->cell_at = NEW_ARRAY(fn->arena, SlotCell *, round_up(memory.size, size));
    if (cut_as_accessed(p, slot, first)) return;
    for (int start = 0; start < memory.size; start += size)
        add_cell(fn, slot, (SlotCell){start, size, LIR_TYPE(FORM_VECTOR, LANE_I8), first});
    if (memory.is_scalable) slot->cell_at = NULL;
}

// Following their values

static bool is_of_same_cell(const void *item, const void *wanted) {
    const CellValue *a = item;
    const CellValue *b = wanted;
    return a->cell == b->cell && a->block == b->block;
}

// Its value is 0 until one is known.
static CellValue *latest_of(Promotion *p, const SlotCell *cell, int block) {
    CellValue wanted = {cell, block};
    uint64_t hash = hash_pointer((uint64_t)block << 40, cell);
    CellValue *latest = table_find(&p->latest, hash, is_of_same_cell, &wanted);
    if (latest) return latest;
    latest = COPY_ARRAY(p->builder.fn->arena, CellValue, &wanted, 1);
    table_add(p->builder.fn->arena, &p->latest, hash, latest);
    return latest;
}

static LirValue value_of(Promotion *p, const SlotCell *cell, int block) {
    LirFunction *fn = p->builder.fn;
    CellValue *wanted = latest_of(p, cell, block);
    CellValue *found = wanted;
    while (!found->value && block >= cell->first_block && fn->blocks.at[block].predecessors.count == 1) {
        block = fn->blocks.at[block].predecessors.at[0];
        found = latest_of(p, cell, block);
    }
    if (!found->value && block && block >= cell->first_block) {
        found->value = lir_new_param(fn, block, cell->type);
        array_push(fn->arena, &p->joins, *found);
    }
    return wanted->value = found->value ? found->value : lir_undefined(&p->builder, cell->type);
}

static LirValue load_from_cells(Promotion *p, SlotPlace place, LirInst load) {
    SlotCell **cells = place.slot->cell_at + place.offset;
    if (load.type.form >= FORM_SCALABLE) return value_of(p, cells[0], load.block);
    LirByte bytes[MAX_VECTOR_BYTES] = {0};
    for (int i = 0; i < load.access.size; i++) {
        bool continues = i && cells[i] == cells[i - 1];
        LirValue value = continues ? bytes[i - 1].value : value_of(p, cells[i], load.block);
        bytes[i] = (LirByte){value, (int)place.offset + i - cells[i]->start};
    }
    return lir_lanes(&p->builder, load.type, bytes);
}

// The cell with some of its bytes from `stored`, which starts at byte `start` of the slot.
static LirValue overwritten_cell(Promotion *p, const SlotCell *cell, LirValue stored, int start, int size) {
    bool is_covered = start <= cell->start && cell->start + cell->size <= start + size;
    LirValue old = is_covered ? 0 : value_of(p, cell, p->builder.block);
    LirByte bytes[MAX_VECTOR_BYTES] = {0};
    for (int i = 0; i < cell->size; i++) {
        int byte = cell->start + i - start;
        bytes[i] = byte >= 0 && byte < size ? (LirByte){stored, byte} : (LirByte){old, i};
    }
    return lir_lanes(&p->builder, cell->type, bytes);
}

static void store_to_cells(Promotion *p, SlotPlace place, LirInst store) {
    LirValue stored = p->replacement[store.args[1]] ? p->replacement[store.args[1]] : store.args[1];
    int start = (int)place.offset;
    int size = lir_span(&store);
    for (int byte = start; byte < start + size;) {
        const SlotCell *cell = place.slot->cell_at[byte];
        LirValue value = store.type.form >= FORM_SCALABLE ? stored : overwritten_cell(p, cell, stored, start, size);
        latest_of(p, cell, store.block)->value = value;
        byte = cell->start + cell->size;
    }
}

static void promote_in_block(Promotion *p, int number) {
    LirFunction *fn = p->builder.fn;
    LirList old = fn->blocks.at[number].insts;
    fn->blocks.at[number].insts = (LirList){0};
    p->builder.block = number;
    for (int i = 0; i < old.count; i++) {
        LirInst inst = *lir_inst(fn, old.at[i]);
        SlotPlace place = p->places[old.at[i]];
        bool is_promoted = place.slot && place.slot->cell_at;
        p->builder.loc = inst.loc;
        if (is_promoted && inst.op == LIR_LOAD)
            p->replacement[old.at[i]] = load_from_cells(p, place, inst);
        else if (is_promoted && inst.op == LIR_STORE)
            store_to_cells(p, place, inst);
        else
            array_push(fn->arena, &fn->blocks.at[number].insts, old.at[i]);
    }
}

// Looking for an argument may add further parameters. They are served in order, as edges must have them.
static void pass_cells_to_joins(Promotion *p) {
    LirFunction *fn = p->builder.fn;
    for (int i = 0; i < p->joins.count; i++) {
        CellValue join = p->joins.at[i];
        const LirBlock *block = &fn->blocks.at[join.block];
        for (int from = 0; from < block->predecessors.count; from++) {
            LirValue value = value_of(p, join.cell, block->predecessors.at[from]);
            array_push(fn->arena, &lir_incoming_edge(fn, join.block, from)->args, value);
        }
    }
}

bool lir_promote_slots(LirFunction *fn) {
    if (!fn->slots.count) return false;
    lir_sweep(fn); // so that no dead use counts as an escape
    int old_count = fn->insts.count;
    Promotion p = {{fn}, NEW_ARRAY(fn->arena, SlotUse, fn->slots.count), NEW_ARRAY(fn->arena, SlotPlace, old_count)};
    find_uses(&p);

    int64_t work_left = FREE_WORK + (int64_t)WORK_PER_INST * old_count;
    bool promotes_any = false;
    for (int i = 0; i < fn->slots.count; i++) {
        cut_into_cells(&p, i, &work_left);
        promotes_any |= p.slots[i].cell_at != NULL;
        bool is_unused = !p.slots[i].escapes && !p.slots[i].accesses.count;
        if (p.slots[i].cell_at || is_unused) fn->slots.at[i] = (LirSlot){0, 1};
    }
    if (!promotes_any) return false;

    p.replacement = NEW_ARRAY(fn->arena, LirValue, old_count);
    for (int b = 0; b < fn->blocks.count; b++) promote_in_block(&p, b);
    pass_cells_to_joins(&p);
    lir_substitute(fn, p.replacement, old_count);
    return true;
}
