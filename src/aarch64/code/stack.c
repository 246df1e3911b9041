// The code that makes a frame, reaches into it, and leaves it. For a function that calls and needs x19:
//
//   paciasp                          ldr x19, [sp, #16]
//   stp x29, x30, [sp, #-32]!        ldp x29, x30, [sp]
//   mov x29, sp                      add sp, sp, #32
//   str x19, [sp, #16]               autiasp
//
// Each change is also told to an unwinder, which finds things from the CFA: what sp was when the function began.
#include "aarch64/code/frame.h"
#include "aarch64/immediates.h"

enum { PAGE = 4096, MAX_VSCALE = 16 };

// What the encodings reach: in bytes, in the access's own size, in scalable registers for a load, and for `addvl`.
enum { MAX_PAIR_OFFSET = 504, MAX_SCALED_OFFSET = 4095, MIN_SCALABLE_OFFSET = -256, MIN_ADDVL = -32 };

// Addresses

static ValuePlace base_of(const A64Frame *frame) { return frame->has_record ? FRAME_POINTER : STACK_POINTER; }

static void add_sum(A64Code *code, ValuePlace to, ValuePlace base, int64_t offset) {
    bool subtracts = offset < 0;
    int64_t size = subtracts ? -offset : offset;
    if (is_add_immediate((uint64_t)size)) {
        add_inst(code, (A64Inst){subtracts ? A64_SUB_IMM : A64_ADD_IMM, LIR_I64, to, A64_OPERANDS(base), .imm = size});
        return;
    }
    add_integer(code, SECOND_SCRATCH, (uint64_t)size, LIR_I64);
    add_inst(code, (A64Inst){subtracts ? A64_SUB : A64_ADD, LIR_I64, to, A64_OPERANDS(base, SECOND_SCRATCH)});
}

// scratch = x29 + offset * vscale
static void add_scalable_address(A64Code *code, int64_t offset) {
    if (offset % 16 == 0 && offset / 16 >= MIN_ADDVL) {
        add_inst(code, (A64Inst){A64_ADDVL, LIR_I64, SCRATCH, A64_OPERANDS(FRAME_POINTER), .imm = offset / 16});
        return;
    }
    add_integer(code, SECOND_SCRATCH, (uint64_t)(offset / 2), LIR_I64);
    add_inst(code, (A64Inst){A64_CNT_LANES, LIR_I64, SCRATCH, .from = LANE_I64}); // 2 * vscale
    add_inst(code, (A64Inst){A64_MADD, LIR_I64, SCRATCH, A64_OPERANDS(FRAME_POINTER, SCRATCH, SECOND_SCRATCH)});
}

// A register and the place in the stack that it is moved to or from.
typedef struct {
    ValuePlace place;
    LirForm form;
    ValuePlace base;
    int64_t offset; // if it is negative, it is in the scalable part and counts bytes at vscale 1
    int size;       // 0 for all of the form
} A64StackAccess;

static LirType whole_type(ValuePlace place, LirForm form) {
    if (class_of_place(place) == CLASS_GENERAL) return LIR_I64;
    return LIR_TYPE(form, LANE_F64);
}

static void add_access(A64Code *code, A64Op op, A64StackAccess access) {
    int size = access.size ? access.size : spill_size(access.form);
    if (access.offset / size < MIN_SCALABLE_OFFSET) {
        add_scalable_address(code, access.offset);
        access.base = SCRATCH;
        access.offset = 0;
    } else if (access.offset / size > MAX_SCALED_OFFSET) {
        add_sum(code, SCRATCH, access.base, access.offset & -PAGE);
        access.base = SCRATCH;
        access.offset %= PAGE;
    }

    A64Inst inst = {A64_LDR, .to = access.place, A64_OPERANDS(access.base)};
    if (op == A64_STR) inst = (A64Inst){A64_STR, A64_OPERANDS(access.place, access.base)};
    inst.type = whole_type(access.place, access.form);
    inst.access.size = (uint8_t)size;
    if (access.offset < 0)
        inst.access.scaled_offset = (int16_t)(access.offset / size);
    else
        inst.imm = access.offset;
    add_inst(code, inst);
}

void add_spill(A64Code *code, const A64Frame *frame, AllocatedStep move) {
    bool is_store = is_register(move.from);
    ValuePlace place = is_store ? move.from : move.to;
    int slot = (is_store ? move.to : move.from) - FIRST_SLOT;
    A64StackAccess access = {place, frame->allocation->slots.at[slot], base_of(frame), frame->spills[slot]};
    add_access(code, is_store ? A64_STR : A64_LDR, access);
    array_last(&code->insts).is_spill = true;
}

void add_load_argument(A64Code *code, const A64Frame *frame, const LirInst *inst, ValuePlace to) {
    int64_t offset = frame->fixed_size + inst->imm;
    add_access(code, A64_LDR, (A64StackAccess){to, inst->type.form, base_of(frame), offset, inst->access.size});
}

void add_store_argument(A64Code *code, const LirInst *inst, ValuePlace from) {
    add_access(code, A64_STR, (A64StackAccess){from, inst->type.form, STACK_POINTER, inst->imm, inst->access.size});
}

static void add_rounding_down(A64Code *code, ValuePlace to, ValuePlace address, int64_t alignment) {
    add_inst(code, (A64Inst){A64_AND_IMM, LIR_I64, to, A64_OPERANDS(address), .imm = -alignment});
}

void add_slot_address(A64Code *code, const A64Frame *frame, ValuePlace to, int slot) {
    int64_t offset = frame->slots[slot];
    int64_t alignment = frame->fn->slots.at[slot].alignment;
    int64_t slack = max64(alignment - STACK_ALIGNMENT, 0);
    if (offset < 0) {
        add_scalable_address(code, offset);
        add_sum(code, to, SCRATCH, slack);
    } else {
        add_sum(code, to, base_of(frame), offset + slack);
    }
    if (slack) add_rounding_down(code, to, to, alignment);
}

// Growing the stack

// Moves sp down to the scratch register, and touches each page on the way.
static void add_probing(A64Code *code) {
    int again = new_label(code);
    int done = new_label(code);
    add_label(code, again);
    add_sum(code, STACK_POINTER, STACK_POINTER, -PAGE);
    add_inst(code, (A64Inst){A64_CMP, A64_OPERANDS(STACK_POINTER, SCRATCH), .from = LANE_I64});
    add_inst(code, (A64Inst){A64_B_COND, .high = LS, .label = done});
    add_inst(code, (A64Inst){A64_PROBE_BY_STORE});
    add_jump(code, again);
    add_label(code, done);
    add_general_move(code, STACK_POINTER, SCRATCH);
    add_inst(code, (A64Inst){A64_PROBE_BY_LOAD});
}

// The new bytes go above the room for stack arguments, which moves down.
void add_alloca(A64Code *code, const A64Frame *frame, ValuePlace to, ValuePlace size, int64_t alignment) {
    add_sum(code, SCRATCH, STACK_POINTER, frame->outgoing_size);
    add_inst(code, (A64Inst){A64_SUB, LIR_I64, SCRATCH, A64_OPERANDS(SCRATCH, size)});
    add_rounding_down(code, to, SCRATCH, max64(alignment, STACK_ALIGNMENT));
    add_sum(code, SCRATCH, to, -frame->outgoing_size);
    add_probing(code);
}

// Saved registers

// DWARF numbers the vector registers from 64.
static uint64_t unwinder_number(ValuePlace place) { return 64U * class_of_place(place) + number_of_place(place); }

static void tell_saved(A64Code *code, const A64Frame *frame, ValuePlace place, int offset) {
    add_inst(code, (A64Inst){A64_CFI_SAVED, .imm = offset - frame->fixed_size, .high = unwinder_number(place)});
}

static void tell_restored(A64Code *code, ValuePlace place) {
    add_inst(code, (A64Inst){A64_CFI_RESTORED, .high = unwinder_number(place)});
}

static void add_pair(A64Code *code, A64Op op, ValuePlace first, ValuePlace second, int offset) {
    A64Inst inst = {A64_LDP, .to = first, A64_OPERANDS(second, STACK_POINTER)};
    if (op == A64_STR) inst = (A64Inst){A64_STP, A64_OPERANDS(first, second, STACK_POINTER)};
    inst.type = whole_type(first, FORM_SCALAR);
    inst.imm = offset;
    inst.access.size = 8;
    add_inst(code, inst);
}

// Stores or loads the saved registers of the fixed part, two at a time.
static void move_saved(A64Code *code, const A64Frame *frame, A64Op op) {
    int offset = frame->has_record ? RECORD_SIZE : 0;
    for (int c = CLASS_GENERAL; c <= CLASS_VECTOR; c++) {
        ValuePlace places[CLASS_SIZE];
        int count = 0;
        for_each_register (number, frame->saved[c]) places[count++] = register_place(c, number);

        for (int i = 0; i < count; i++, offset += 8) {
            bool starts_pair = i % 2 == 0 && i + 1 < count;
            bool is_left_over = i % 2 == 0 && i + 1 == count;
            if (starts_pair) add_pair(code, op, places[i], places[i + 1], offset);
            if (is_left_over) add_access(code, op, (A64StackAccess){places[i], FORM_SCALAR, STACK_POINTER, offset});
            if (op == A64_STR) tell_saved(code, frame, places[i], offset);
        }
    }
}

static void move_saved_sve(A64Code *code, const A64Frame *frame, A64Op op) {
    int64_t offset = 0;
    for (int c = CLASS_VECTOR; c <= CLASS_PREDICATE; c++) {
        LirForm form = c == CLASS_VECTOR ? FORM_SCALABLE : FORM_PREDICATE;
        for_each_register (number, frame->saved_sve[c]) {
            offset -= spill_size(form);
            add_access(code, op, (A64StackAccess){register_place(c, number), form, FRAME_POINTER, offset});
        }
    }
}

// The prologue and the epilogue

static void make_fixed_part(A64Code *code, const A64Frame *frame) {
    int64_t size = frame->fixed_size;
    bool pushes_record = frame->has_record && size <= MAX_PAIR_OFFSET;
    if (size >= PAGE) {
        add_sum(code, SCRATCH, STACK_POINTER, -size);
        add_inst(code, (A64Inst){A64_CFA, A64_OPERANDS(SCRATCH), .imm = size});
        add_probing(code);
        add_inst(code, (A64Inst){A64_CFA_REGISTER, A64_OPERANDS(STACK_POINTER)});
    } else {
        if (pushes_record)
            add_inst(code, (A64Inst){A64_PUSH_RECORD, LIR_I64, .imm = -size});
        else
            add_sum(code, STACK_POINTER, STACK_POINTER, -size);
        add_inst(code, (A64Inst){A64_CFA_OFFSET, .imm = size});
    }
    if (!frame->has_record) return;

    if (!pushes_record) add_pair(code, A64_STR, FRAME_POINTER, LINK_REGISTER, 0);
    tell_saved(code, frame, FRAME_POINTER, 0);
    tell_saved(code, frame, LINK_REGISTER, 8);
    add_general_move(code, FRAME_POINTER, STACK_POINTER);
    add_inst(code, (A64Inst){A64_CFA_REGISTER, A64_OPERANDS(FRAME_POINTER)});
}

static bool has_lower_part(const A64Frame *frame) { return frame->scalable_size || frame->outgoing_size; }

// The scalable part, and the room for stack arguments.
static void make_lower_part(A64Code *code, const A64Frame *frame) {
    ValuePlace bottom = STACK_POINTER;
    if (frame->scalable_size) {
        add_scalable_address(code, -frame->scalable_size);
        bottom = SCRATCH;
    }
    if (frame->outgoing_size) add_sum(code, SCRATCH, bottom, -frame->outgoing_size);

    // A callee may count on a quarter of a page at most being untouched.
    if (MAX_VSCALE * frame->scalable_size + frame->outgoing_size > PAGE / 4)
        add_probing(code);
    else
        add_general_move(code, STACK_POINTER, SCRATCH);
    move_saved_sve(code, frame, A64_STR);
}

static bool protects_branches(const A64Frame *frame) { return a64_target_of(frame->fn)->platform->protects_branches; }

// A return address that goes to the stack is signed first. That instruction is a landing pad too, and like `bti` it
// does nothing on a CPU that lacks it.
static void add_landing_pad(A64Code *code, const A64Frame *frame) {
    add_inst(code, (A64Inst){frame->has_record ? A64_PACIASP : A64_BTI});
    if (frame->has_record) add_inst(code, (A64Inst){A64_CFI_SIGNED});
}

void add_prologue(A64Code *code, const A64Frame *frame) {
    if (protects_branches(frame)) add_landing_pad(code, frame);
    if (frame_is_empty(frame)) return;
    make_fixed_part(code, frame);
    move_saved(code, frame, A64_STR);
    if (has_lower_part(frame)) make_lower_part(code, frame);
}

static void tell_all_restored(A64Code *code, const A64Frame *frame) {
    add_inst(code, (A64Inst){A64_CFA_OFFSET, .imm = 0});
    if (frame->has_record) {
        tell_restored(code, FRAME_POINTER);
        tell_restored(code, LINK_REGISTER);
    }
    for (int c = CLASS_GENERAL; c <= CLASS_VECTOR; c++)
        for_each_register (number, frame->saved[c]) tell_restored(code, register_place(c, number));
}

void add_epilogue(A64Code *code, const A64Frame *frame) {
    if (frame_is_empty(frame)) return;
    move_saved_sve(code, frame, A64_LDR);
    if (has_lower_part(frame) || frame->is_dynamic) add_general_move(code, STACK_POINTER, FRAME_POINTER);

    // Loading d8 would clear the rest of z8, which is in place again.
    A64Frame rest = *frame;
    rest.saved[CLASS_VECTOR] &= ~frame->saved_sve[CLASS_VECTOR];
    move_saved(code, &rest, A64_LDR);

    if (frame->has_record) {
        add_inst(code, (A64Inst){A64_CFA_REGISTER, A64_OPERANDS(STACK_POINTER)});
        add_pair(code, A64_LDR, FRAME_POINTER, LINK_REGISTER, 0);
    }
    add_sum(code, STACK_POINTER, STACK_POINTER, frame->fixed_size);
    tell_all_restored(code, frame);
    if (frame->has_record && protects_branches(frame)) {
        add_inst(code, (A64Inst){A64_AUTIASP});
        add_inst(code, (A64Inst){A64_CFI_SIGNED});
    }
}
