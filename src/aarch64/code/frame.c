// Laying out the frame that frame.h shows.
#include "aarch64/code/frame.h"

enum { MAX_FRAME = 1 << 30 }; // so that offsets fit in 32 bits

// What a function with the SVE convention must preserve.
enum { SVE_SAVED_VECTORS = 0xffff00 /* z8 to z23 */, SVE_SAVED_PREDICATES = 0xfff0 /* p4 to p15 */ };

int spill_size(LirForm form) {
    static const int sizes[] = {[FORM_SCALAR] = 8, [FORM_VECTOR] = 16, [FORM_SCALABLE] = 16, [FORM_PREDICATE] = 2};
    return sizes[form];
}

static bool needs_vscale(LirForm form) { return form == FORM_SCALABLE || form == FORM_PREDICATE; }

// Gives the offset of new room in one of the two parts.
static int64_t take_room(A64Frame *frame, bool is_scalable, int64_t size, int64_t alignment) {
    int64_t *used = is_scalable ? &frame->scalable_size : &frame->fixed_size;
    int64_t start = round_up(*used, alignment);
    if (size >= MAX_FRAME - start)
        diag_fail(frame->fn->arena->diag, frame->fn->symbol->loc, "this function needs more than 1 GiB of stack");
    *used = start + round_up(size, alignment);
    return is_scalable ? -*used : start;
}

// What the code asks of its frame.
typedef struct {
    bool calls, has_scalable_slots;
    bool *uses_slot;
} A64FrameNeeds;

static A64FrameNeeds survey_code(A64Frame *frame) {
    const LirFunction *fn = frame->fn;
    const RegisterAllocation *allocation = frame->allocation;
    A64FrameNeeds needs = {.uses_slot = NEW_ARRAY(fn->arena, bool, fn->slots.count)};
    for (int i = 0; i < allocation->steps.count; i++) {
        const LirInst *inst = lir_inst(fn, allocation->steps.at[i].value);
        switch (inst->op) {
        case LIR_CALL: needs.calls = true; break;
        case LIR_ALLOCA: frame->is_dynamic = true; break;
        case A64_STORE_ARGUMENT:
            frame->outgoing_size = max64(frame->outgoing_size, round_up(inst->imm + 1, STACK_ALIGNMENT));
            break;
        case LIR_SLOT:
            needs.uses_slot[inst->imm] = true;
            needs.has_scalable_slots |= fn->slots.at[inst->imm].is_scalable;
            break;
        default: break;
        }
    }
    for (int i = 0; i < allocation->slots.count; i++) needs.has_scalable_slots |= needs_vscale(allocation->slots.at[i]);
    return needs;
}

// An unwinder knows only d8 to d15, so they are saved in the fixed part even if their SVE registers are saved too.
static void choose_saved(A64Frame *frame, bool calls) {
    RegisterSet written[CLASS_COUNT];
    memcpy(written, frame->allocation->written, sizeof written);
    if (has_sve_convention(frame->fn->symbol)) {
        if (calls) written[CLASS_VECTOR] = written[CLASS_PREDICATE] = ALL_REGISTERS;
        frame->saved_sve[CLASS_VECTOR] = written[CLASS_VECTOR] & SVE_SAVED_VECTORS;
        frame->saved_sve[CLASS_PREDICATE] = written[CLASS_PREDICATE] & SVE_SAVED_PREDICATES;
    }
    for (int c = 0; c < CLASS_COUNT; c++) frame->saved[c] = written[c] & a64_preserved_registers(c);
}

// The smaller come first, as their offsets have the shorter reach.
static void lay_out_spills(A64Frame *frame) {
    static const LirForm order[] = {FORM_SCALAR, FORM_VECTOR, FORM_PREDICATE, FORM_SCALABLE};
    for (const LirForm *form = order; form < order + COUNT_OF(order); form++) {
        int size = spill_size(*form);
        for (int i = 0; i < frame->allocation->slots.count; i++)
            if (frame->allocation->slots.at[i] == *form)
                frame->spills[i] = take_room(frame, needs_vscale(*form), size, size);
    }
}

// A slot that needs more than the stack's alignment gets some slack, and its address is rounded where it is made.
static void lay_out_slots(A64Frame *frame, const bool *uses_slot) {
    for (int i = 0; i < frame->fn->slots.count; i++) {
        if (!uses_slot[i]) continue;
        LirSlot slot = frame->fn->slots.at[i];
        int64_t slack = max64(slot.alignment - STACK_ALIGNMENT, 0);
        frame->slots[i] = take_room(frame, slot.is_scalable, max64(slot.size + slack, 1), STACK_ALIGNMENT);
    }
}

A64Frame lay_out_frame(const LirFunction *fn, const RegisterAllocation *allocation) {
    A64Frame frame = {
        .fn = fn,
        .allocation = allocation,
        .slots = NEW_ARRAY(fn->arena, int64_t, fn->slots.count),
        .spills = NEW_ARRAY(fn->arena, int64_t, allocation->slots.count),
    };
    A64FrameNeeds needs = survey_code(&frame);
    choose_saved(&frame, needs.calls);

    int saved_sve_size = spill_size(FORM_SCALABLE) * set_size(frame.saved_sve[CLASS_VECTOR]) +
                         spill_size(FORM_PREDICATE) * set_size(frame.saved_sve[CLASS_PREDICATE]);
    frame.scalable_size = round_up(saved_sve_size, STACK_ALIGNMENT);
    bool loses_link = needs.calls || allocation->written[CLASS_GENERAL] & register_bit(LINK_REGISTER);
    bool size_is_unknown = frame.is_dynamic || needs.has_scalable_slots || saved_sve_size;
    frame.has_record = loses_link || size_is_unknown;
    if (frame.has_record) frame.fixed_size = RECORD_SIZE;
    for (int c = 0; c < CLASS_COUNT; c++) frame.fixed_size += spill_size(FORM_SCALAR) * set_size(frame.saved[c]);

    lay_out_spills(&frame);
    lay_out_slots(&frame, needs.uses_slot);
    frame.fixed_size = round_up(frame.fixed_size, STACK_ALIGNMENT);
    frame.scalable_size = round_up(frame.scalable_size, STACK_ALIGNMENT);
    return frame;
}
