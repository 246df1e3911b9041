// Laying out the frame, and the code that makes it, reaches into it and leaves it.
#include "aarch64/emit/frame.h"

#include <inttypes.h>

#include "aarch64/immediates.h"
#include "aarch64/select/select.h"

enum { PAGE = 4096, STACK_ALIGNMENT = 16, RECORD_SIZE = 16, MAX_PAIR_OFFSET = 504, MAX_FRAME = INT32_MAX / 2 };
enum { SVE_SAVED_VECTORS = 0xffff00 /* z8 to z23 */, SVE_SAVED_PREDICATES = 0xfff0 /* p4 to p15 */, DWARF_V0 = 64 };

// The bytes of a spill slot; for SVE, at vscale 1.
static const int form_sizes[] = {[FORM_SCALAR] = 8, [FORM_VECTOR] = 16, [FORM_SCALABLE] = 16, [FORM_PREDICATE] = 2};

// Layout

static int64_t take(Frame *frame, bool is_scalable, int64_t size, int64_t alignment) {
    int64_t *used = is_scalable ? &frame->scalable_size : &frame->fixed_size, start = round_up(*used, alignment);
    if (size > MAX_FRAME - start)
        diag_fail(frame->fn->arena->diag, frame->fn->symbol->loc, "this function needs more than 1 GiB of stack");
    *used = start + round_up(size, alignment);
    return is_scalable ? -*used : start;
}

// What the code asks of its frame.
typedef struct {
    bool calls, has_scalable_slots;
    bool *uses_slot;
} Needs;

static Needs survey_code(Frame *frame) {
    const LirFunction *fn = frame->fn;
    const Allocation *allocation = frame->allocation;
    Needs needs = {.uses_slot = NEW_ARRAY(fn->arena, bool, fn->slots.count)};
    for (int i = 0; i < allocation->steps.count; i++) {
        const LirInst *inst = lir_inst(fn, allocation->steps.at[i].value);
        needs.calls |= inst->op == LIR_CALL;
        frame->is_dynamic |= inst->op == LIR_ALLOCA;
        if (inst->op == A64_STORE_ARGUMENT)
            frame->outgoing_size = max64(frame->outgoing_size, round_up(inst->imm + 1, STACK_ALIGNMENT));
        if (inst->op != LIR_SLOT) continue;
        needs.uses_slot[inst->imm] = true;
        needs.has_scalable_slots |= fn->slots.at[inst->imm].is_scalable;
    }
    for (int i = 0; i < allocation->slots.count; i++)
        needs.has_scalable_slots |= allocation->slots.at[i] >= FORM_SCALABLE;
    return needs;
}

// An unwinder knows only d8 to d15, so they are saved in the fixed part even if their SVE registers are saved too.
static void choose_saved(Frame *frame, bool calls) {
    bool keeps_sve = has_sve_convention(frame->fn->symbol);
    for (int c = 0; c < CLASS_COUNT; c++) {
        RegisterSet written = frame->allocation->written[c];
        if (keeps_sve && c != CLASS_GENERAL) {
            if (calls) written = ALL_REGISTERS;
            frame->saved_sve[c] = written & (c == CLASS_VECTOR ? SVE_SAVED_VECTORS : SVE_SAVED_PREDICATES);
        }
        frame->saved[c] = written & a64_machine(false)->files[c].preserved;
    }
}

static void lay_out_slots(Frame *frame, const bool *uses_slot) {
    // Predicates come before vectors, as their offsets have the shorter reach.
    static const LirForm order[] = {FORM_SCALAR, FORM_VECTOR, FORM_PREDICATE, FORM_SCALABLE};
    for (const LirForm *form = order; form < order + COUNT_OF(order); form++)
        for (int i = 0; i < frame->allocation->slots.count; i++)
            if (frame->allocation->slots.at[i] == *form)
                frame->spills[i] = take(frame, *form >= FORM_SCALABLE, form_sizes[*form], form_sizes[*form]);
    // The address of a slot that needs more than the stack's alignment is rounded up where it is made.
    for (int i = 0; i < frame->fn->slots.count; i++) {
        LirSlot slot = frame->fn->slots.at[i];
        int64_t size = slot.size + max64(slot.alignment - STACK_ALIGNMENT, 0);
        if (uses_slot[i]) frame->slots[i] = take(frame, slot.is_scalable, max64(size, 1), STACK_ALIGNMENT);
    }
}

Frame lay_out_frame(const LirFunction *fn, const Allocation *allocation, Buffer *out) {
    Frame frame = {out, fn, allocation, .slots = NEW_ARRAY(fn->arena, int64_t, fn->slots.count),
                   .spills = NEW_ARRAY(fn->arena, int64_t, allocation->slots.count)};
    Needs needs = survey_code(&frame);
    choose_saved(&frame, needs.calls);
    int saved_sve_size = form_sizes[FORM_SCALABLE] * __builtin_popcount(frame.saved_sve[CLASS_VECTOR]) +
                         form_sizes[FORM_PREDICATE] * __builtin_popcount(frame.saved_sve[CLASS_PREDICATE]);
    frame.scalable_size = round_up(saved_sve_size, STACK_ALIGNMENT);
    frame.has_record = needs.calls || frame.is_dynamic || needs.has_scalable_slots || saved_sve_size;
    frame.fixed_size = frame.has_record ? RECORD_SIZE : 0;
    for (int c = 0; c < CLASS_COUNT; c++) frame.fixed_size += 8 * __builtin_popcount(frame.saved[c]);
    lay_out_slots(&frame, needs.uses_slot);
    frame.fixed_size = round_up(frame.fixed_size, STACK_ALIGNMENT);
    frame.scalable_size = round_up(frame.scalable_size, STACK_ALIGNMENT);
    return frame;
}

// Addresses

static const char *base_of(const Frame *frame) { return frame->has_record ? "x29" : "sp"; }

static void put_sum(Buffer *out, const char *result, const char *base, int64_t offset) {
    const char *op = offset < 0 ? "sub" : "add";
    uint64_t size = (uint64_t)(offset < 0 ? -offset : offset);
    if (is_add_immediate(size)) {
        put_format(out, "\t%s %s, %s, #%" PRIu64 "\n", op, result, base, size);
        return;
    }
    put_integer(out, 17, size, 64);
    put_format(out, "\t%s %s, %s, x17\n", op, result, base);
}

// x16 = x29 + offset * vscale
static void put_scalable_address(Buffer *out, int64_t offset) {
    if (offset % 16 == 0 && offset >= -32 * 16) {
        put_format(out, "\taddvl x16, x29, #%" PRId64 "\n", offset / 16);
        return;
    }
    put_integer(out, 17, (uint64_t)(offset / 2), 64);
    put_string(out, "\tcntd x16\n\tmadd x16, x16, x17, x29\n");
}

// A negative offset is in the scalable part, and counts bytes at vscale 1.
static void put_access(Buffer *out, bool is_store, LirForm form, Place place, const char *base, int64_t offset) {
    int size = form_sizes[form];
    if (offset / size < -256) {
        put_scalable_address(out, offset);
        base = "x16";
        offset = 0;
    } else if (offset / size > 4095) {
        put_sum(out, "x16", base, offset & -PAGE);
        base = "x16";
        offset %= PAGE;
    }
    put_string(out, is_store ? "\tstr " : "\tldr ");
    put_char(out, place < CLASS_SIZE ? 'x' : " dqzp"[form]);
    put_int(out, place % CLASS_SIZE);
    put_string(out, ", [");
    put_string(out, base);
    put_string(out, ", #");
    put_int(out, offset < 0 ? offset / size : offset);
    put_string(out, offset < 0 ? ", mul vl]\n" : "]\n");
}

void put_spill(const Frame *frame, Step move) {
    bool is_store = is_register(move.from);
    int slot = (is_store ? move.to : move.from) - FIRST_SLOT;
    put_access(frame->out, is_store, frame->allocation->slots.at[slot], is_store ? move.from : move.to, base_of(frame),
               frame->spills[slot]);
}

void put_stack_argument(const Frame *frame, const LirInst *inst, Place place) {
    if (inst->op == A64_STORE_ARGUMENT)
        put_access(frame->out, true, inst->type.form, place, "sp", inst->imm);
    else
        put_access(frame->out, false, inst->type.form, place, base_of(frame), frame->fixed_size + inst->imm);
}

void put_slot_address(const Frame *frame, int number, int slot) {
    int64_t offset = frame->slots[slot], alignment = frame->fn->slots.at[slot].alignment;
    const char *result = arena_printf(frame->fn->arena, "x%d", number).at;
    int64_t slack = max64(alignment - STACK_ALIGNMENT, 0);
    if (offset < 0) put_scalable_address(frame->out, offset);
    put_sum(frame->out, result, offset < 0 ? "x16" : base_of(frame), max64(offset, 0) + slack);
    if (slack) put_format(frame->out, "\tand %s, %s, #%" PRId64 "\n", result, result, -alignment);
}

// Growing the stack

// Moves sp down to x16, a page at a time.
static void put_probing(Buffer *out) {
    put_format(out,
               "1:\tsub sp, sp, #%d\n\tcmp sp, x16\n\tb.ls 2f\n\tstr xzr, [sp]\n\tb 1b\n"
               "2:\tmov sp, x16\n\tldr xzr, [sp]\n",
               PAGE);
}

void put_alloca(const Frame *frame, int number, int size_register, int64_t alignment) {
    const char *result = arena_printf(frame->fn->arena, "x%d", number).at;
    put_sum(frame->out, "x16", "sp", frame->outgoing_size);
    put_format(frame->out, "\tsub x16, x16, x%d\n\tand %s, x16, #%" PRId64 "\n", size_register, result,
               -max64(alignment, STACK_ALIGNMENT));
    put_sum(frame->out, "x16", result, -frame->outgoing_size);
    put_probing(frame->out);
}

static void put_saves(const Frame *frame, bool is_store) {
    int offset = frame->has_record ? RECORD_SIZE : 0;
    for (int c = CLASS_GENERAL; c <= CLASS_VECTOR; c++) {
        char file = c == CLASS_GENERAL ? 'x' : 'd';
        for (RegisterSet left = frame->saved[c]; left;) {
            int numbers[2] = {0}, count = 0;
            for (; left && count < 2; left &= left - 1) numbers[count++] = __builtin_ctz(left);
            put_format(frame->out, "\t%s%c %c%d", is_store ? "st" : "ld", count == 2 ? 'p' : 'r', file, numbers[0]);
            if (count == 2) put_format(frame->out, ", %c%d", file, numbers[1]);
            put_format(frame->out, ", [sp, #%d]\n", offset);
            for (int i = 0; i < count; i++, offset += 8)
                if (is_store)
                    put_format(frame->out, "\t.cfi_offset %d, %" PRId64 "\n", DWARF_V0 * c + numbers[i],
                               offset - frame->fixed_size);
        }
    }
}

static void put_sve_saves(const Frame *frame, bool is_store) {
    int64_t offset = 0;
    for (int c = CLASS_VECTOR; c <= CLASS_PREDICATE; c++) {
        LirForm form = c == CLASS_VECTOR ? FORM_SCALABLE : FORM_PREDICATE;
        for_each_register (number, frame->saved_sve[c]) {
            offset -= form_sizes[form];
            put_access(frame->out, is_store, form, register_place(c, number), "x29", offset);
        }
    }
}

static bool has_lower_part(const Frame *frame) { return frame->scalable_size || frame->outgoing_size; }

static void put_fixed_part(const Frame *frame) {
    Buffer *out = frame->out;
    int64_t size = frame->fixed_size;
    bool at_once = frame->has_record && size <= MAX_PAIR_OFFSET;
    if (size >= PAGE) {
        put_sum(out, "x16", "sp", -size);
        put_format(out, "\t.cfi_def_cfa x16, %" PRId64 "\n", size);
        put_probing(out);
        put_string(out, "\t.cfi_def_cfa_register sp\n");
    } else {
        put_format(out, at_once ? "\tstp x29, x30, [sp, #-%d]!\n" : "\tsub sp, sp, #%d\n", (int)size);
        put_format(out, "\t.cfi_def_cfa_offset %d\n", (int)size);
    }
    if (!frame->has_record) return;
    if (!at_once) put_string(out, "\tstp x29, x30, [sp]\n");
    put_format(out, "\t.cfi_offset x29, %" PRId64 "\n\t.cfi_offset x30, %" PRId64 "\n", -size, 8 - size);
    put_string(out, "\tmov x29, sp\n\t.cfi_def_cfa_register x29\n");
}

// A return address that goes to the stack is signed first. That instruction is a landing pad too, and like `bti` it
// does nothing on a CPU that lacks it.
void put_prologue(const Frame *frame) {
    put_string(frame->out, frame->has_record ? "\tpaciasp\n\t.cfi_negate_ra_state\n" : "\tbti c\n");
    if (frame_is_empty(frame)) return;
    put_fixed_part(frame);
    put_saves(frame, true);
    if (!has_lower_part(frame)) return;
    if (frame->scalable_size) put_scalable_address(frame->out, -frame->scalable_size);
    if (frame->outgoing_size) put_sum(frame->out, "x16", frame->scalable_size ? "x16" : "sp", -frame->outgoing_size);
    // A callee may count on a quarter of a page at most being untouched, and vscale may be 16.
    if (16 * frame->scalable_size + frame->outgoing_size > PAGE / 4)
        put_probing(frame->out);
    else
        put_string(frame->out, "\tmov sp, x16\n");
    put_sve_saves(frame, true);
}

// Tells an unwinder that the saved registers are in place again.
static void put_restored(const Frame *frame) {
    if (frame->has_record) put_string(frame->out, "\t.cfi_restore x29\n\t.cfi_restore x30\n");
    for (int c = CLASS_GENERAL; c <= CLASS_VECTOR; c++)
        for_each_register (number, frame->saved[c])
            put_format(frame->out, "\t.cfi_restore %d\n", DWARF_V0 * c + number);
}

void put_epilogue(const Frame *frame) {
    Buffer *out = frame->out;
    if (frame_is_empty(frame)) return;
    Frame rest = *frame;
    rest.saved[CLASS_VECTOR] &= ~frame->saved_sve[CLASS_VECTOR];
    put_sve_saves(frame, false);
    if (has_lower_part(frame) || frame->is_dynamic) put_string(out, "\tmov sp, x29\n");
    put_saves(&rest, false);
    if (frame->has_record) put_string(out, "\t.cfi_def_cfa_register sp\n\tldp x29, x30, [sp]\n");
    put_sum(out, "sp", "sp", frame->fixed_size);
    put_string(out, "\t.cfi_def_cfa_offset 0\n");
    put_restored(frame);
    if (frame->has_record) put_string(out, "\tautiasp\n\t.cfi_negate_ra_state\n");
}
