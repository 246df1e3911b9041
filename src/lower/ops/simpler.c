// Some ops are only another spelling of others. They are replaced before lowering, so that all that it knows about
// loops and indices holds for them too.
//
//   scf.forall (%i, %j) in (4, %n) {...}          scf.for %i = 0 to 4 { scf.for %j = 0 to %n {...} }
//   affine.parallel ... reduce ("addi")           affine.for loops that carry the sum
//   affine.linearize_index [%i, %j] by (%n)       affine.apply (i * n + j)
//   index.divu                                    arith.divui
//   vector.load from a memref of i1               vector.load of bytes, and arith.trunci
#include "lower/ops/simpler.h"

#include "dialect/folding.h"
#include "dialect/nest.h"
#include "dialect/twins.h"
#include "ir/op_info.h"

typedef struct {
    Context *ctx;
    Op *old;    // that is being replaced
    Op *cursor; // new ops go before it
} Speller;

static Op *add_op(Speller *s, OpSpec spec) {
    spec.loc = s->old->loc;
    Op *op = op_create(s->ctx, &spec);
    op->discardable = s->old->discardable;
    block_insert(s->cursor->block, s->cursor, op);
    return op;
}

static Value *add_value_op(Speller *s, int kind, const Type *type, Values operands, NamedAttrs attrs) {
    return op_result(add_op(s, (OpSpec){kind, .operands = operands, .results = TYPES(type), .attrs = attrs}), 0);
}

static Value *add_constant(Speller *s, const Type *type, uint64_t bits) {
    return add_value_op(s, ARITH_CONSTANT, type, (Values){0}, NAMED({"value", constant_attr(s->ctx, type, bits)}));
}

static Value *list_entry(Speller *s, MixedList list, int entry) {
    Value *given = mixed_operand(list, entry);
    return given ? given : add_constant(s, index_type(s->ctx), (uint64_t)list.constants.at[entry]);
}

typedef Array(Value *) ValueList;

static void add_uses(Speller *s, ValueList *list, Uses uses) {
    for (int i = 0; i < uses.count; i++) array_push(&s->ctx->scratch, list, uses.at[i].value);
}

// Indices

static void spell_index_op(Speller *s, Op *op) {
    ValueList operands = {0};
    add_uses(s, &operands, op_all_operands(op));
    NamedAttr attr = {"value", op_has(op, CONSTANT_LIKE) ? op_attr(op, "value") : NULL};
    if (op->kind == INDEX_CMP) attr = (NamedAttr){"predicate", i64_attr(s->ctx, op_predicate(op))};
    const Type *type = op_result(op, 0)->type;
    Value *result = op->kind == INDEX_SIZEOF
                        ? add_constant(s, type, INDEX_WIDTH)
                        : add_value_op(s, op_meaning(op), type, (Values){operands.at, operands.count},
                                       (NamedAttrs){&attr, attr.attr != NULL});
    value_replace_uses(op_result(op, 0), result);
}

// `a` combined with the size of a dimension, which is not the outermost of `rank`.
static Value *with_size(Speller *s, AffineKind kind, Value *a, int dim, int rank) {
    Context *ctx = s->ctx;
    MixedList basis = index_basis(s->old);
    Value *size = list_entry(s, basis, dim - (rank - basis.constants.count));
    const AffineExpr *expr =
        affine_binary(ctx, kind, affine_leaf(ctx, AFFINE_EXPR_DIM, 0), affine_leaf(ctx, AFFINE_EXPR_SYMBOL, 0));
    const Attr *map = map_attr(ctx, affine_map(ctx, 1, 1, (AffineExprs){&expr, 1}));
    return add_value_op(s, AFFINE_APPLY, a->type, VALUES(a, size), NAMED({"map", map}));
}

static void spell_linearize(Speller *s, Op *op) {
    int rank = op_group(op, "indices").count;
    Value *flat = op_operand(op, 0);
    for (int d = 1; d < rank; d++) {
        Value *rows = with_size(s, AFFINE_EXPR_MUL, flat, d, rank);
        flat = add_value_op(s, ARITH_ADDI, flat->type, VALUES(rows, op_operand(op, d)), (NamedAttrs){0});
    }
    value_replace_uses(op_result(op, 0), flat);
}

static void spell_delinearize(Speller *s, Op *op) {
    Value *rest = op_operand(op, 0);
    for (int d = op->result_count - 1; d > 0; d--) {
        value_replace_uses(op_result(op, d), with_size(s, AFFINE_EXPR_MOD, rest, d, op->result_count));
        rest = with_size(s, AFFINE_EXPR_FLOORDIV, rest, d, op->result_count);
    }
    value_replace_uses(op_result(op, 0), rest);
}

// Nests

// Gives a new loop its body, in which the next ops then go. The body's terminator is the caller's to fill.
static Block *enter_loop(Speller *s, Op *loop, int dim, int yield_kind, Values placeholders) {
    Block *body = region_add_block(s->ctx, op_regions(loop));
    value_replace_uses(op_body(s->old, 0)->arguments.at[dim], block_add_argument(s->ctx, body, index_type(s->ctx)));
    for (int i = 0; i < placeholders.count; i++) block_add_argument(s->ctx, body, placeholders.at[i]->type);
    s->cursor = op_create(s->ctx, &(OpSpec){yield_kind, loop->loc, .operands = placeholders});
    block_insert(body, NULL, s->cursor);
    return body;
}

static void move_body_to_cursor(Speller *s) {
    Block *body = op_body(s->old, 0);
    while (body->first != body->last) {
        Op *op = body->first;
        op_unlink(op);
        block_insert(s->cursor->block, s->cursor, op);
    }
}

static void spell_forall(Speller *s, Op *op) {
    for (int d = 0; d < op_body(op, 0)->arguments.count; d++) {
        Value *bounds[3];
        for (LoopPart part = LOWER_BOUND; part <= STEP; part++) bounds[part] = list_entry(s, forall_list(op, part), d);
        Op *loop = add_op(s, (OpSpec){SCF_FOR, .operands = {bounds, 3}, .region_count = 1});
        enter_loop(s, loop, d, SCF_YIELD, (Values){0});
    }
    move_body_to_cursor(s);
}

static Op *add_affine_for(Speller *s, int dim, Values inits) {
    Context *ctx = s->ctx;
    AffineBound bounds[2];
    const Attr *maps[2];
    ValueList operands = {0};
    for (LoopPart part = LOWER_BOUND; part <= UPPER_BOUND; part++) {
        AffineBound bound = bounds[part] = parallel_bound(s->old, part, dim);
        maps[part] = map_attr(ctx, affine_map(ctx, bound.map.dim_count, bound.map.symbol_count, bound.map.results));
        add_uses(s, &operands, bound.operands);
    }
    const Type **types = NEW_ARRAY(&ctx->scratch, const Type *, inits.count);
    for (int i = 0; i < inits.count; i++) {
        array_push(&ctx->scratch, &operands, inits.at[i]);
        types[i] = inits.at[i]->type;
    }
    const Attr *step = constant_attr(ctx, index_type(ctx), (uint64_t)op_ints(s->old, "steps").at[dim]);
    return add_op(s, (OpSpec){AFFINE_FOR, .operands = {operands.at, operands.count},
                              .group_sizes = INTS(bounds[0].operands.count, bounds[1].operands.count, inits.count),
                              .results = {types, inits.count},
                              .attrs = NAMED({"lowerBoundMap", maps[0]}, {"upperBoundMap", maps[1]}, {"step", step}),
                              .region_count = 1});
}

// Hands a total to the loop that the cursor ends, or if there is none yet, to the users of the old op's result.
static void pass_on(Speller *s, int result, Value *total) {
    if (s->cursor == s->old)
        value_replace_uses(op_result(s->old, result), total);
    else
        use_set(&s->cursor->operands[result], total);
}

static void spell_affine_parallel(Speller *s, Op *op) {
    int count = op->result_count;
    Value **totals = NEW_ARRAY(&s->ctx->scratch, Value *, count);
    for (int i = 0; i < count; i++) {
        Reduction reduction = parallel_reduction(op, i);
        const Type *type = op_result(op, i)->type;
        totals[i] = reduction.combiner ? add_constant(s, type, reduction.start)
                                       : add_value_op(s, UB_POISON, type, (Values){0}, (NamedAttrs){0});
    }
    for (int d = 0; d < op_body(op, 0)->arguments.count; d++) {
        Op *loop = add_affine_for(s, d, (Values){totals, count});
        for (int i = 0; i < count; i++) pass_on(s, i, op_result(loop, i));
        const Block *body = enter_loop(s, loop, d, AFFINE_YIELD, (Values){totals, count});
        for (int i = 0; i < count; i++) totals[i] = body->arguments.at[1 + i];
    }
    move_body_to_cursor(s);
    for (int i = 0; i < count; i++) {
        int combiner = parallel_reduction(op, i).combiner;
        Value *part = op_operand(op_body(op, 0)->last, i);
        pass_on(s, i,
                combiner ? add_value_op(s, combiner, part->type, VALUES(totals[i], part), (NamedAttrs){0}) : part);
    }
}

// Vectors in a memref of i1, which has a byte for each

// The access that an op is, or that it masks; NULL if it is no vector access of such a memref.
static Op *access_of_bools(Op *op) {
    if (op->kind == VECTOR_MASK) op = masked_op(op);
    if (!op || !op_has(op, READS | WRITES) || !slot_named(op->info, SLOT_OPERAND, "indices")) return NULL;
    const Type *memref = op_value(op, "base")->type;
    if (memref->kind != TYPE_MEMREF || !is_integer(memref->element, 1)) return NULL;
    bool stores = slot_named(op->info, SLOT_OPERAND, "value");
    if (!stores && !op->result_count) return NULL;
    const Type *moved = (stores ? op_value(op, "value") : op_result(op, 0))->type;
    return is_vector(moved) && moved->element == memref->element ? op : NULL;
}

static void widen_operand(Speller *s, const Op *op, const char *name, int cast) {
    if (!slot_named(op->info, SLOT_OPERAND, name) || !op_value(op, name)) return;
    Use *use = op_group(op, name).at;
    const Type *bytes = with_element(s->ctx, use->value->type, integer_type(s->ctx, 8));
    use_set(use, add_value_op(s, cast, bytes, VALUES(use->value), (NamedAttrs){0}));
}

// The op changes in place.
static void access_bools_as_bytes(Speller *s, Op *whole, Op *access) {
    widen_operand(s, access, "base", ARITH_BITCAST);
    widen_operand(s, access, "value", ARITH_EXTUI);
    widen_operand(s, access, "padding", ARITH_EXTUI);
    widen_operand(s, access, "pass_thru", ARITH_EXTUI);
    if (whole != access) widen_operand(s, whole, "pass_thru", ARITH_EXTUI);
    if (!whole->result_count) return;

    Value *loaded = op_result(whole, 0);
    s->cursor = whole->next;
    Value *bools = add_value_op(s, ARITH_TRUNCI, loaded->type, VALUES(loaded), (NamedAttrs){0});
    value_replace_uses(loaded, bools);
    use_set(bools->op->operands, loaded);
    loaded->type = access->results[0].type = with_element(s->ctx, loaded->type, integer_type(s->ctx, 8));
}

// The walk

typedef void Spelling(Speller *s, Op *op);

static Spelling *spelling_of(int kind) {
    switch (kind) {
    case SCF_FORALL: return spell_forall;
    case AFFINE_PARALLEL: return spell_affine_parallel;
    case AFFINE_LINEARIZE: return spell_linearize;
    case AFFINE_DELINEARIZE: return spell_delinearize;
    default: return kind >= INDEX_ADD && kind <= INDEX_BOOL_CONSTANT ? spell_index_op : NULL;
    }
}

// One that works on tensors stays, for lowering to refuse.
static bool works_on_tensors(const Op *op) {
    return op->kind == SCF_FORALL && (op->result_count || op_body(op_body(op, 0)->last, 0)->first);
}

static void require_shallow(Context *ctx, const Op *op, int depth) {
    int loops = op->region_count ? op_body(op, 0)->arguments.count : 0;
    if (depth + loops > MAX_NESTING) op_fail(ctx, op, "cannot be compiled: its loops nest over %d deep", MAX_NESTING);
}

static void spell_within(Context *ctx, Op *parent, int depth) {
    for (int i = 0; i < parent->region_count; i++)
        for_each_block (block, &op_regions(parent)[i])
            for (Op *op = block->first; op;) {
                if (access_of_bools(op)) access_bools_as_bytes(&(Speller){ctx, op, op}, op, access_of_bools(op));
                Spelling *spell = spelling_of(op->kind);
                if (!spell || works_on_tensors(op)) {
                    spell_within(ctx, op, depth + 1);
                    op = op->next;
                    continue;
                }
                require_shallow(ctx, op, depth);
                ArenaMark mark = arena_mark(&ctx->scratch);
                Op *previous = op->previous;
                spell(&(Speller){ctx, op, op}, op);
                op_erase(op);
                op = previous ? previous->next : block->first; // a new loop's body is still to be done
                arena_release(&ctx->scratch, mark);
            }
}

Op *with_simpler_ops(Context *ctx, Op *module) {
    bool may_have_any = ctx->has_memref_of_bools;
    for (int kind = 0; kind < OP_KIND_COUNT; kind++) may_have_any |= spelling_of(kind) && kind_has_been_used(ctx, kind);
    if (!may_have_any) return module;
    module = op_clone(ctx, module, &(Table){0});
    spell_within(ctx, module, 0);
    return module;
}
