// Writing a function: its blocks in order, the moves of each edge beside its branch, and one epilogue at the end.
#include "aarch64/emit/function.h"

#include <inttypes.h>

#include "aarch64/emit/frame.h"
#include "aarch64/immediates.h"
#include "aarch64/instructions.h"
#include "aarch64/emit/names.h"
#include "aarch64/emit/spelling.h"

// A conditional branch reaches 1 MiB, and a step with its share of the branches is shorter than 64 bytes.
enum { CONDITIONAL_REACH = (1 << 20) / 64 };

typedef struct {
    Buffer *out;
    const LirFunction *fn;
    const Allocation *allocation;
    Frame frame;
    int number;
    bool debug_lines;
    Loc loc;         // the last that was written
    bool *is_pooled; // for each value
    LirList pool;
} Writer;

// The block after the last is the epilogue.
static void put_label(const Writer *w, int block) {
    put_string(w->out, ".L");
    put_int(w->out, w->number);
    put_char(w->out, '_');
    put_int(w->out, block);
}

static void define_label(const Writer *w, int block) {
    put_label(w, block);
    put_string(w->out, ":\n");
}

static void put_location(Writer *w, Loc loc) {
    if (!w->debug_lines || loc == w->loc || loc == NO_LOC) return;
    w->loc = loc;
    Position position = diag_position(w->fn->arena->diag, loc);
    put_format(w->out, "\t.loc 1 %d %d\n", position.line, position.column);
}

static void put_copy(const Writer *w, Step move) {
    LirType type = lir_type(w->fn, move.value);
    if (type.form == FORM_SCALAR) type = move.to < CLASS_SIZE ? LIR_I64 : LIR_TYPE(FORM_VECTOR, LANE_I8);
    put_instruction(w->out, &(LirInst){A64_MOV, type}, (Step){.to = move.to, .operands = {(uint8_t)move.from}});
}

static void put_pooled_constant(Writer *w, LirValue value, int number) {
    put_format(w->out, "\tadrp x16, .L%d_c%d\n", w->number, value);
    put_format(w->out, "\tldr q%d, [x16, :lo12:.L%d_c%d]\n", number, w->number, value);
    if (!w->is_pooled) w->is_pooled = NEW_ARRAY(w->fn->arena, bool, w->fn->insts.count);
    if (!w->is_pooled[value]) array_push(w->fn->arena, &w->pool, value);
    w->is_pooled[value] = true;
}

static void put_pool(const Writer *w) {
    if (w->pool.count) put_string(w->out, "\t.section .rodata.cst16, \"aM\", %progbits, 16\n\t.p2align 4\n");
    for (int i = 0; i < w->pool.count; i++) {
        const LirInst *constant = lir_inst(w->fn, w->pool.at[i]);
        put_format(w->out, ".L%d_c%d:\n\t.xword %#" PRIx64 ", %#" PRIx64 "\n", w->number, w->pool.at[i],
                   (uint64_t)constant->imm, constant->high);
    }
}

// What another object may define is reached through the GOT.
static void put_symbol_address(Buffer *out, int number, const LirSymbol *symbol) {
    bool is_local = symbol->is_defined && !symbol->is_public;
    put_format(out, "\tadrp x%d, %s", number, is_local ? "" : ":got:");
    put_symbol_operand(out, symbol);
    put_format(out, is_local ? "\n\tadd x%d, x%d, :lo12:" : "\n\tldr x%d, [x%d, :got_lo12:", number, number);
    put_symbol_operand(out, symbol);
    put_string(out, is_local ? "\n" : "]\n");
}

// What follows a tail call is never reached, but still has the frame.
static void put_call(const Writer *w, const LirInst *call) {
    bool is_tail = call->imm == CALL_IS_TAIL;
    if (is_tail) {
        put_string(w->out, "\t.cfi_remember_state\n");
        put_epilogue(&w->frame);
    }
    if (call->symbol) {
        put_string(w->out, is_tail ? "\tb " : "\tbl ");
        put_symbol_operand(w->out, call->symbol);
        put_char(w->out, '\n');
    } else {
        int general = 0; // the callee's address is the last operand, and so follows the arguments
        for (int i = 0; i < call->count; i++) general += class_of(w->fn, call->args[i]) == CLASS_GENERAL;
        // A function's landing pad takes a plain jump only from x16 or x17.
        put_format(w->out, is_tail ? "\tmov x16, x%d\n\tbr x16\n" : "\tblr x%d\n", general - 1);
    }
    if (is_tail) put_string(w->out, "\t.cfi_restore_state\n");
}

static void put_step(Writer *w, Step step) {
    if (step.from != NOWHERE) {
        if (is_register(step.from) && is_register(step.to))
            put_copy(w, step);
        else
            put_spill(&w->frame, step);
        return;
    }
    const LirInst *inst = lir_inst(w->fn, step.value);
    int number = step.to % CLASS_SIZE;
    if (inst->count || inst->op == LIR_CALL) put_location(w, inst->loc);
    switch (inst->op) {
    case LIR_UNDEF: break;
    case LIR_CONST:
        if (!put_constant(w->out, number, inst)) put_pooled_constant(w, step.value, number);
        break;
    case LIR_SLOT: put_slot_address(&w->frame, number, (int)inst->imm); break;
    case LIR_ADDRESS: put_symbol_address(w->out, number, inst->symbol); break;
    case LIR_ALLOCA: put_alloca(&w->frame, number, step.operands[0], inst->imm); break;
    case LIR_CALL: put_call(w, inst); break;
    case A64_LOAD_ARGUMENT: put_stack_argument(&w->frame, inst, step.to); break;
    case A64_STORE_ARGUMENT: put_stack_argument(&w->frame, inst, step.operands[0]); break;
    default: put_instruction(w->out, inst, step);
    }
}

static void put_steps(Writer *w, StepRange range) {
    for (int i = range.first; i < range.end; i++) put_step(w, w->allocation->steps.at[i]);
}

static void put_jump(const Writer *w, int target) {
    put_string(w->out, "\tb ");
    put_label(w, target);
    put_char(w->out, '\n');
}

// Takes an edge from a place that the block `next` follows.
static void put_edge(Writer *w, int block, int edge, int next) {
    int target = w->fn->blocks.at[block].edges[edge].target;
    put_steps(w, w->allocation->blocks[block].edges[edge]);
    if (target != next) put_jump(w, target);
}

// The start of a branch that is taken with this edge.
static void put_test(Writer *w, Step step, int edge) {
    const LirInst *inst = lir_inst(w->fn, step.value);
    int condition = (int)inst->high ^ edge;
    bool compares_with_zero = inst->count == 1 && !inst->imm && !lane_is_float(inst->from);
    if (compares_with_zero && (condition == EQ || condition == NE)) {
        put_format(w->out, "\t%s %c%d, ", condition == EQ ? "cbz" : "cbnz", inst->from == LANE_I64 ? 'x' : 'w',
                   step.operands[0]);
        return;
    }
    if (inst->count) put_instruction(w->out, inst, step);
    put_string(w->out, "\tb.");
    put_string(w->out, condition_name(condition));
    put_char(w->out, ' ');
}

static int move_count(const Writer *w, int block, int edge) {
    StepRange moves = w->allocation->blocks[block].edges[edge];
    return moves.end - moves.first;
}

static bool can_branch_straight(const Writer *w, int block, int edge) {
    const BlockSteps *steps = w->allocation->blocks;
    int distance = steps[w->fn->blocks.at[block].edges[edge].target].body.first - steps[block].body.end;
    return !move_count(w, block, edge) && distance < CONDITIONAL_REACH && -distance < CONDITIONAL_REACH;
}

static void put_branch(Writer *w, int block, Step step) {
    const LirEdge *edges = w->fn->blocks.at[block].edges;
    int away = edges[0].target == block + 1; // the edge that should not be the last
    if (!can_branch_straight(w, block, away) && can_branch_straight(w, block, !away)) away = !away;
    if (can_branch_straight(w, block, away)) {
        put_test(w, step, away);
        put_label(w, edges[away].target);
        put_char(w->out, '\n');
    } else {
        bool is_long = move_count(w, block, away) >= CONDITIONAL_REACH;
        put_test(w, step, is_long ? away : !away);
        put_string(w->out, is_long ? "4f\n\tb 3f\n4:\n" : "3f\n");
        put_edge(w, block, away, NO_BLOCK);
        put_string(w->out, "3:\n");
    }
    put_edge(w, block, !away, block + 1);
}

// Gives whether the block goes on to the epilogue.
static bool put_block(Writer *w, int block) {
    StepRange body = w->allocation->blocks[block].body;
    Step exit = w->allocation->steps.at[--body.end];
    put_steps(w, body);
    put_location(w, lir_inst(w->fn, exit.value)->loc);
    switch (lir_inst(w->fn, exit.value)->op) {
    case LIR_JUMP: put_edge(w, block, 0, block + 1); return false;
    case A64_BRANCH: put_branch(w, block, exit); return false;
    case LIR_TRAP: put_string(w->out, "\tbrk #1\n"); return false;
    default: break;
    }
    if (frame_is_empty(&w->frame)) {
        put_string(w->out, "\tret\n");
        return false;
    }
    if (block + 1 < w->fn->blocks.count) put_jump(w, w->fn->blocks.count);
    return true;
}

void put_function(Buffer *out, const LirFunction *fn, const Allocation *allocation, int number, bool debug_lines) {
    Writer w = {out, fn, allocation, lay_out_frame(fn, allocation, out), number, debug_lines, NO_LOC};
    put_location(&w, fn->symbol->loc);
    put_string(out, "\t.cfi_startproc\n");
    put_prologue(&w.frame);
    bool needs_epilogue = false;
    for (int b = 0; b < fn->blocks.count; b++) {
        if (b) define_label(&w, b);
        needs_epilogue |= put_block(&w, b);
    }
    if (needs_epilogue) {
        define_label(&w, fn->blocks.count);
        put_epilogue(&w.frame);
        put_string(out, "\tret\n");
    }
    put_string(out, "\t.cfi_endproc\n\t.size ");
    put_symbol(out, fn->symbol);
    put_string(out, ", .-");
    put_symbol(out, fn->symbol);
    put_char(out, '\n');
    put_pool(&w);
}
