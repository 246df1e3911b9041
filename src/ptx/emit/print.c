// A function's body as text. Each value has a virtual register, and a block's parameters are set on the edges to it.
#include <inttypes.h>

#include "dialect/enums.h"
#include "ptx/emit/print.h"

typedef enum { PREDICATES, WORDS, WIDE_WORDS, REGISTER_FILES } RegisterFile;
static const struct {
    const char *prefix, *type;
} files[REGISTER_FILES] = {{"%p", ".pred"}, {"%r", ".b32"}, {"%rd", ".b64"}};

typedef struct {
    Buffer *out;
    const LirFunction *fn;
    int *registers;  // for each value. A load has one more for each further piece, and a block's parameter a spare
    int *used_until; // for each value: the block after the last that uses it, or 0
    int register_counts[REGISTER_FILES];
    bool needs_half;
    Diag *lines;
    Loc last_loc;
} BodyPrinter;

static RegisterFile file_of(LirType type) {
    return type.form == FORM_PREDICATE ? PREDICATES : is_wide(type) ? WIDE_WORDS : WORDS;
}

static void give_registers(BodyPrinter *p, LirValue value, int count) {
    int *taken = &p->register_counts[file_of(lir_type(p->fn, value))];
    p->registers[value] = *taken;
    *taken += count;
}

static void number_registers(BodyPrinter *p) {
    const LirFunction *fn = p->fn;
    for (const LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count; block++) {
        for (int i = 0; i < block->params.count; i++)
            give_registers(p, block->params.at[i], block == fn->blocks.at ? 1 : 2);
        for (int i = 0; i < block->insts.count; i++) {
            LirValue value = block->insts.at[i];
            const LirInst *inst = lir_inst(fn, value);
            int op = ptx_op(inst);
            p->needs_half |= op == PTX_SPLAT_LOW || op == PTX_SPLAT_HIGH;
            if (op == PTX_LOADED)
                p->registers[value] = p->registers[inst->args[0]] + (int)inst->imm;
            else if (inst->type.form != FORM_NONE)
                give_registers(p, value, op == LIR_LOAD ? ptx_piece_count(inst) : 1);
        }
    }
}

static void find_last_uses(BodyPrinter *p) {
    for (int b = 0; b < p->fn->blocks.count; b++) {
        const LirBlock *block = &p->fn->blocks.at[b];
        for (int i = 0; i <= block->insts.count; i++) {
            const LirInst *user = lir_inst(p->fn, i < block->insts.count ? block->insts.at[i] : block->exit);
            for (int j = 0; j < user->count; j++) p->used_until[user->args[j]] = b + 1;
        }
        for (const LirEdge *edge = block->edges; edge < block->edges + block->edge_count; edge++)
            for (int j = 0; j < edge->args.count; j++) p->used_until[edge->args.at[j]] = b + 1;
    }
}

static void print_register(const BodyPrinter *p, LirValue value, int offset) {
    put_string(p->out, files[file_of(lir_type(p->fn, value))].prefix);
    put_int(p->out, p->registers[value] + offset);
}

// A constant is written as a lane of this type wants it. An undefined value is zero.
static void print_value(const BodyPrinter *p, LirValue value, LirLane lane) {
    const LirInst *inst = lir_inst(p->fn, value);
    uint64_t bits = zero_extend((uint64_t)inst->imm, is_wide(inst->type) ? 64 : 32);
    int64_t number = sign_extend(bits, is_wide(inst->type) ? 64 : 32);
    if (inst->block != NO_BLOCK)
        print_register(p, value, 0);
    else if (lane == LANE_F32 || lane == LANE_F64)
        put_format(p->out, lane == LANE_F32 ? "0f%08" PRIX64 : "0d%016" PRIX64, bits);
    else if (number > -10000 && number < 10000)
        put_int(p->out, number);
    else
        put_format(p->out, "0x%" PRIX64, bits);
}

static const char *type_suffix(LirLane lane) {
    return (const char *const[]){"32", "32", "32", "64", "f16x2", "bf16x2", "f32", "f64"}[lane];
}

// With the letter of an integer type, which the condition decides.
static const char *condition_name(LirCondition condition) {
    return (const char *const[]){"eq.s", "ne.s", "lt.s", "ge.s", "gt.s", "le.s", "lt.u",
                                 "ge.u", "gt.u", "le.u", "eq.",  "gt.",  "ge.",  "nan."}[condition];
}

static void print_named(const BodyPrinter *p, const LirInst *inst) {
    static const char grid[][7] = {"tid", "ntid", "ctaid", "nctaid", "laneid"};
    static const char shuffles[][5] = {
        [SHUFFLE_XOR] = "bfly", [SHUFFLE_DOWN] = "down", [SHUFFLE_UP] = "up", [SHUFFLE_IDX] = "idx"};
    switch (ptx_op(inst)) {
    case LIR_SLOT: put_format(p->out, "$slot%" PRId64, inst->imm); break;
    case LIR_ADDRESS: ptx_print_name(p->out, inst->symbol); break;
    case LIR_GRID:
        put_format(p->out, inst->imm == GRID_LANE_ID ? "%%%s" : "%%%s.%c", grid[inst->imm / 3], "xyz"[inst->imm % 3]);
        break;
    case LIR_WARP_SHUFFLE: put_string(p->out, shuffles[inst->imm]); break;
    case LIR_PREFETCH: put_string(p->out, inst->imm % 4 == 3 ? "L1" : "L2"); break;
    default: put_string(p->out, condition_name((LirCondition)inst->imm));
    }
}

static void print_text(const BodyPrinter *p, LirValue value, const char *text) {
    const LirInst *inst = lir_inst(p->fn, value);
    for (const char *at = text; *at; at++) {
        if (*at != '$') {
            put_char(p->out, *at);
            continue;
        }
        switch (*++at) {
        case 'd': print_register(p, value, 0); break;
        case 't': put_string(p->out, type_suffix(inst->type.lane)); break;
        case 'f': put_string(p->out, type_suffix(inst->from)); break;
        case 'i': put_format(p->out, "0x%" PRIX64, (uint64_t)inst->imm); break;
        case 'n': print_named(p, inst); break;
        default: print_value(p, inst->args[*at - '0'], inst->from);
        }
    }
    if (strchr(text, ' ')) return;
    put_char(p->out, ' ');
    print_register(p, value, 0);
    for (int i = 0; i < inst->count; i++) {
        put_string(p->out, ", ");
        print_value(p, inst->args[i], inst->from);
    }
}

static void print_address(const BodyPrinter *p, const LirInst *inst) {
    put_char(p->out, '[');
    print_register(p, inst->args[0], 0);
    if (inst->imm) put_format(p->out, "+%" PRId64, inst->imm);
    put_char(p->out, ']');
}

static void print_access(const BodyPrinter *p, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    bool is_store = ptx_op(inst) == LIR_STORE;
    int space = inst->access.space, pieces = ptx_piece_count(inst);
    bool is_volatile = inst->access.is_volatile && space != SPACE_LOCAL && space != SPACE_CONSTANT;
    put_format(p->out, "%s%s%s%s.b%d ", is_store ? "st" : "ld", is_volatile ? ".volatile" : "", ptx_space_name(space),
               (const char *const[]){"", ".v2", ".v4"}[pieces / 2], lane_bits(inst->from));
    if (is_store) print_address(p, inst);
    put_format(p->out, "%s%s", is_store ? ", " : "", pieces > 1 ? "{" : "");
    for (int i = 0; i < pieces; i++) {
        if (i) put_string(p->out, ", ");
        if (is_store)
            print_value(p, inst->args[1 + i], LANE_I32);
        else
            print_register(p, value, i);
    }
    put_format(p->out, "%s%s", pieces > 1 ? "}" : "", is_store ? "" : ", ");
    if (!is_store) print_address(p, inst);
}

static void print_param_store(const BodyPrinter *p, LirType type, const char *name, int number, LirValue value) {
    put_format(p->out, "st.param.b%d [%s", ptx_param_bits(type, false), name);
    if (number >= 0) put_int(p->out, number);
    put_string(p->out, "], ");
    print_value(p, value, LANE_I32);
    put_string(p->out, ";\n");
}

// Arguments and the result pass through parameters that a block of their own declares.
static void print_call(const BodyPrinter *p, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    const LirSymbol *callee = inst->symbol;
    bool has_result = callee->result.form != FORM_NONE;
    put_string(p->out, "{\n        ");
    for (int i = 0; i < inst->count; i++) {
        ptx_print_param(p->out, callee->parameters.at[i].type, false, "$arg", i);
        put_string(p->out, ";\n        ");
        print_param_store(p, callee->parameters.at[i].type, "$arg", i, inst->args[i]);
        put_string(p->out, "        ");
    }
    if (has_result) ptx_print_param(p->out, callee->result, false, "$returned", -1);
    put_string(p->out, has_result ? ";\n        call ($returned), " : "call ");
    ptx_print_name(p->out, callee);
    put_string(p->out, ", (");
    for (int i = 0; i < inst->count; i++) put_format(p->out, "%s$arg%d", i ? ", " : "", i);
    put_string(p->out, ");\n");
    if (inst->type.form != FORM_NONE) {
        put_format(p->out, "        ld.param.b%d ", ptx_param_bits(callee->result, false));
        print_register(p, value, 0);
        put_string(p->out, ", [$returned];\n");
    }
    put_string(p->out, "    }\n");
}

static void print_line_number(BodyPrinter *p, Loc loc) {
    if (!p->lines || loc == p->last_loc || loc == NO_LOC) return;
    p->last_loc = loc;
    Position position = diag_position(p->lines, loc);
    put_format(p->out, "    .loc 1 %d %d\n", position.line, position.column);
}

static void print_instruction(BodyPrinter *p, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    int op = ptx_op(inst);
    if (op == PTX_LOADED) return;
    print_line_number(p, inst->loc);
    put_string(p->out, "    ");
    if (op == LIR_CALL) {
        print_call(p, value);
        return;
    }
    if (op == LIR_LOAD || op == LIR_STORE)
        print_access(p, value);
    else
        print_text(p, value, ptx_text(op));
    put_string(p->out, ";\n");
}

static void start_move(const BodyPrinter *p, LirValue to, int offset) {
    put_string(p->out, is_wide(lir_type(p->fn, to)) ? "    mov.b64 " : "    mov.b32 ");
    print_register(p, to, offset);
    put_string(p->out, ", ");
}

static bool is_param_of(const BodyPrinter *p, LirValue value, int block) {
    return lir_inst(p->fn, value)->op == LIR_PARAM && lir_inst(p->fn, value)->block == block;
}

// The moves happen at once, so a parameter that is also an argument goes through its spare register.
static void print_moves(const BodyPrinter *p, const LirEdge *edge) {
    const LirValue *params = p->fn->blocks.at[edge->target].params.at, *args = edge->args.at;
    for (int i = 0; i < edge->args.count; i++) {
        if (args[i] == params[i] || !is_param_of(p, args[i], edge->target)) continue;
        start_move(p, args[i], 1);
        print_register(p, args[i], 0);
        put_string(p->out, ";\n");
    }
    for (int i = 0; i < edge->args.count; i++) {
        if (args[i] == params[i]) continue;
        start_move(p, params[i], 0);
        if (is_param_of(p, args[i], edge->target))
            print_register(p, args[i], 1);
        else
            print_value(p, args[i], LANE_I32);
        put_string(p->out, ";\n");
    }
}

static void print_edge(const BodyPrinter *p, const LirEdge *edge, int next_block) {
    print_moves(p, edge);
    if (edge->target != next_block) put_format(p->out, "    bra $block%d;\n", edge->target);
}

// Whether an edge's moves do no harm if the other edge is taken: the parameters that they set are dead there.
static bool can_move_early(const BodyPrinter *p, int from, const LirEdge *edge, const LirEdge *other) {
    const LirBlock *target = &p->fn->blocks.at[edge->target];
    if (edge->target == other->target) return false;
    if (edge->target > from) return true;
    for (int i = 0; i < other->args.count; i++)
        if (is_param_of(p, other->args.at[i], edge->target)) return false;
    for (int i = 0; i < target->params.count; i++)
        if (p->used_until[target->params.at[i]] > from + 1) return false;
    return target->loop_end == from && other->target > from;
}

// A loop should end in one guarded branch: if it has to step around its moves, ptxas peels off an iteration.
static void print_branch(const BodyPrinter *p, int number) {
    const LirBlock *block = &p->fn->blocks.at[number];
    int last = block->edges[0].target == number + 1 || block->edges[1].target <= number ? 0 : 1;
    const LirEdge *first = &block->edges[1 - last];
    bool is_direct = !first->args.count || can_move_early(p, number, first, &block->edges[last]);
    if (is_direct) print_moves(p, first);
    put_string(p->out, is_direct == (last == 1) ? "    @" : "    @!");
    print_register(p, lir_inst(p->fn, block->exit)->args[0], 0);
    put_format(p->out, is_direct ? " bra $block%d;\n" : " bra $edge%d;\n", is_direct ? first->target : number);
    if (!is_direct) {
        print_edge(p, first, NO_BLOCK);
        put_format(p->out, "$edge%d:\n", number);
    }
    print_edge(p, &block->edges[last], number + 1);
}

static void print_exit(BodyPrinter *p, int number) {
    const LirBlock *block = &p->fn->blocks.at[number];
    const LirInst *exit = lir_inst(p->fn, block->exit);
    print_line_number(p, exit->loc);
    switch (exit->op) {
    case LIR_JUMP: print_edge(p, &block->edges[0], number + 1); break;
    case LIR_BRANCH: print_branch(p, number); break;
    case LIR_TRAP: put_string(p->out, "    trap;\n    exit;\n"); break; // ptxas would let control pass a bare trap
    default:
        if (exit->count) {
            put_string(p->out, "    ");
            print_param_store(p, p->fn->symbol->result, "$result", -1, exit->args[0]);
        }
        put_string(p->out, "    ret;\n");
    }
}

static void print_prologue(const BodyPrinter *p) {
    const LirFunction *fn = p->fn;
    for (int i = 0; i < REGISTER_FILES; i++)
        if (p->register_counts[i])
            put_format(p->out, "    .reg %s %s<%d>;\n", files[i].type, files[i].prefix, p->register_counts[i]);
    if (p->needs_half) put_string(p->out, "    .reg .b16 %half;\n");
    for (int i = 0; i < fn->slots.count; i++)
        put_format(p->out, "    .local .align %" PRId64 " .b8 $slot%d[%" PRId64 "];\n", fn->slots.at[i].alignment, i,
                   max64(fn->slots.at[i].size, 1));

    const LirList *params = &fn->blocks.at[0].params;
    for (int i = 0; i < params->count; i++) {
        if (!p->used_until[params->at[i]]) continue;
        put_format(p->out, "    ld.param.b%d ",
                   ptx_param_bits(fn->symbol->parameters.at[i].type, fn->symbol->is_kernel));
        print_register(p, params->at[i], 0);
        put_format(p->out, ", [$param%d];\n", i);
    }
}

void ptx_print_body(Buffer *out, const LirFunction *fn, Diag *lines) {
    BodyPrinter p = {out,
                     fn,
                     NEW_ARRAY(fn->arena, int, fn->insts.count),
                     NEW_ARRAY(fn->arena, int, fn->insts.count),
                     .lines = lines,
                     .last_loc = NO_LOC};
    number_registers(&p);
    find_last_uses(&p);
    put_string(out, "\n{\n");
    print_prologue(&p);
    for (int b = 0; b < fn->blocks.count; b++) {
        if (b) put_format(out, "$block%d:\n", b);
        const LirList *insts = &fn->blocks.at[b].insts;
        for (int i = 0; i < insts->count; i++) print_instruction(&p, insts->at[i]);
        print_exit(&p, b);
    }
    put_string(out, "}\n");
}
