// One walk checks each op's slots, traits and hooks, the shape of its blocks, and that its operands dominate it.
// Uses of symbols wait until the walk is over. A rule that depends on an unregistered op counts as met.
#include "dialect/verify.h"

#include "ir/dominance.h"
#include "ir/op_info.h"
#include "text/spelling.h"

typedef Array(const Op *) Ops;

// A region that the walk is in.
typedef struct VerifyFrame {
    const Region *region;
    Op *op; // that is being checked, or holds the one that is
    bool is_ordered;
    Dominance dominance; // if it has several blocks
    const struct VerifyFrame *outer;
} VerifyFrame;

static void note(Context *ctx, const Op *op, const char *message) {
    diag_report(&ctx->diag, SEVERITY_NOTE, op->loc, "%s", message);
}

static bool is_available(const VerifyFrame *frame, const Value *value, const Block *home) {
    if (!frame->is_ordered) return true;
    const Block *block = frame->op->block;
    if (frame->region->first->next && block->number == UNREACHED) return true;
    if (home != block) return block_dominates(&frame->dominance, home, block);
    return !value->op || op_is_before(value->op, frame->op);
}

static bool verify_use(Context *ctx, const VerifyFrame *frame, const Op *op, int index) {
    const Value *value = op_operand(op, index);
    const Block *home = value_block(value);
    for (; frame && (!home || frame->region != home->region); frame = frame->outer) {
        if (!op_has(frame->region->op, ISOLATED)) continue;
        op_error(ctx, op, "uses as operand #%d a value from outside the '%.*s' that it is in", index,
                 TEXT_ARG(op_name(frame->region->op)));
        return false;
    }
    if (frame && is_available(frame, value, home)) return true;
    op_error(ctx, op, "uses as operand #%d a value whose definition does not dominate this use", index);
    if (value->op) note(ctx, value->op, "it is defined here");
    return false;
}

static bool verify_branch(Context *ctx, const Op *op, int successor) {
    const Block *target = op_successors(op)[successor];
    if (target == target->region->first) return op_error(ctx, op, "branches to the entry block of its region");
    if (!op->kind) return true;
    Uses operands = op_successor_operands(op, successor);
    if (operands.count != target->arguments.count)
        return op_error(ctx, op, "passes %d values to successor #%d, which has %d arguments", operands.count, successor,
                        target->arguments.count);
    for (int i = 0; i < operands.count; i++)
        if (operands.at[i].value->type != target->arguments.at[i]->type)
            return op_error(ctx, op, "passes %s as argument #%d of successor #%d, which expects %s",
                            type_text(ctx, operands.at[i].value->type), i, successor,
                            type_text(ctx, target->arguments.at[i]->type));
    return true;
}

static bool verify_parent(Context *ctx, const Op *op) {
    const OpDef *def = op_def(op);
    const Op *parent = op_parent(op);
    if (!def->parents[0] || (parent && !parent->kind)) return true;
    int count = 0;
    for (; count < COUNT_OF(def->parents) && def->parents[count]; count++)
        if (parent && parent->kind == def->parents[count]) return true;
    Buffer names = {&ctx->scratch};
    for (int i = 0; i < count; i++)
        put_format(&names, "%s'%s'", i ? " or " : "", info_of_kind(ctx, def->parents[i])->def->name);
    return op_error(ctx, op, "must stand directly in %s", buffer_text(&names).at);
}

static bool same_shape(const Type *a, const Type *b) {
    return a->kind == b->kind && a->scalable == b->scalable && shapes_may_agree(a, b);
}

static bool verify_elementwise(Context *ctx, const Op *op) {
    const Type *model = op_result(op, 0)->type;
    bool is_scalar = scalar_of(model) == model, has_shaped_operand = false;
    for (int i = 1; i < op->result_count + op->operand_count; i++) {
        bool is_result = i < op->result_count;
        const Type *type = is_result ? op_result(op, i)->type : op_operand(op, i - op->result_count)->type;
        if (scalar_of(type) == type && (is_scalar || !is_result)) continue;
        has_shaped_operand |= !is_result;
        if (type != model && !same_shape(type, model))
            return op_error(ctx, op, "works lane by lane, but %s and %s differ in shape", type_text(ctx, type),
                            type_text(ctx, model));
    }
    if (is_scalar || has_shaped_operand) return true;
    return op_error(ctx, op, "works lane by lane, so it cannot make %s of scalars", type_text(ctx, model));
}

static bool verify_symbol(Context *ctx, const Op *op) {
    if (!symbol_name(op).at)
        return op_has(op, SYMBOL_TABLE) || op_error(ctx, op, "requires a string as its attribute 'sym_name'");
    const Attr *visibility = op_attr(op, "sym_visibility");
    if (visibility && (visibility->kind != ATTR_STRING ||
                       !(text_is(visibility->text, "public") || text_is(visibility->text, "private") ||
                         text_is(visibility->text, "nested"))))
        return op_error(ctx, op, "expects its visibility to be \"public\", \"private\" or \"nested\", but it is %s",
                        attr_text(ctx, visibility));
    const Op *parent = op_parent(op);
    if (!parent || !parent->kind || op_has(parent, SYMBOL_TABLE)) return true;
    return op_error(ctx, op, "is a symbol, so it must stand in a module, not in '%.*s'", TEXT_ARG(op_name(parent)));
}

static bool verify_terminator(Context *ctx, const Op *op, const Block *block) {
    const Op *last = block->last;
    int wanted = op_def(op)->terminator;
    bool is_needed = !op_has(op, NO_TERMINATOR) && (op->kind || block->region->first != block->region->last);
    if (is_needed && last && last->kind && !op_has(last, TERMINATOR))
        return op_error(ctx, last, "ends a block, but is not a terminator");
    if (wanted && (!last || last->kind != wanted)) {
        op_error(ctx, op, "expects its regions to end with '%s'", info_of_kind(ctx, wanted)->def->name);
        if (last) note(ctx, last, "one ends with this");
        return false;
    }
    return last || !is_needed || op_error(ctx, op, "has an empty block, which needs at least a terminator");
}

static bool verify_traits(Context *ctx, const Op *op) {
    if ((op_has(op, TERMINATOR) || op->successor_count) && op->next)
        return op_error(ctx, op, "must be the last op in its block");
    for (int i = 0; i < op->successor_count; i++)
        if (!verify_branch(ctx, op, i)) return false;
    return verify_parent(ctx, op) && (!op_has(op, ELEMENTWISE) || verify_elementwise(ctx, op)) &&
           (!op_has(op, SYMBOL) || verify_symbol(ctx, op));
}

static bool verify_in(Context *ctx, Ops *deferred, const VerifyFrame *frame, Op *op);

static bool verify_region(Context *ctx, Ops *deferred, const VerifyFrame *outer, const Region *region) {
    const Op *owner = region->op;
    bool has_branches = region->first != region->last;
    VerifyFrame frame = {region, .is_ordered = has_branches || (owner->kind && !op_has(owner, GRAPH_REGION)),
                         .outer = outer};
    if (has_branches) frame.dominance = dominance_of(&ctx->scratch, region);
    for_each_block (block, region) {
        for (frame.op = block->first; frame.op; frame.op = frame.op->next)
            if (!verify_in(ctx, deferred, &frame, frame.op)) return false;
        if (!verify_terminator(ctx, owner, block)) return false;
    }
    return true;
}

static bool verify_parts(Context *ctx, Ops *deferred, const VerifyFrame *frame, Op *op) {
    const OpDef *def = op_def(op);
    for (int i = 0; i < op->operand_count; i++)
        if (!verify_use(ctx, frame, op, i)) return false;
    if ((op->kind && !verify_slots(ctx, op)) || !verify_traits(ctx, op)) return false;
    if (def->verify_symbols || op_has(op, SYMBOL_TABLE)) array_push(&ctx->arena, deferred, op);
    if (def->verify && !def->verify(ctx, op)) return false;
    for (int i = 0; i < op->region_count; i++)
        if (!verify_region(ctx, deferred, frame, &op_regions(op)[i])) return false;
    return !def->verify_regions || def->verify_regions(ctx, op);
}

static bool verify_in(Context *ctx, Ops *deferred, const VerifyFrame *frame, Op *op) {
    op_prefetch_later(op);
    ArenaMark mark = arena_mark(&ctx->scratch);
    bool is_sound = verify_parts(ctx, deferred, frame, op);
    arena_release(&ctx->scratch, mark);
    return is_sound;
}

static bool verify_table(Context *ctx, Symbols *symbols, const Op *table) {
    const Op *second = symbol_redefinition(symbols, table);
    if (!second) return true;
    op_error(ctx, second, "redefines the symbol '%.*s'", TEXT_ARG(symbol_name(second)));
    note(ctx, symbol_in(symbols, table, symbol_name(second)), "it is first defined here");
    return false;
}

bool verify_op(Context *ctx, Op *op) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Ops deferred = {0};
    Symbols symbols = {&ctx->scratch};
    bool is_sound = verify_in(ctx, &deferred, NULL, op);
    for (int i = 0; is_sound && i < deferred.count; i++) {
        const Op *each = deferred.at[i];
        is_sound = (!op_has(each, SYMBOL_TABLE) || verify_table(ctx, &symbols, each)) &&
                   (!op_def(each)->verify_symbols || op_def(each)->verify_symbols(ctx, each, &symbols));
    }
    arena_release(&ctx->scratch, mark);
    return is_sound;
}
