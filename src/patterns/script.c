// The transform interpreter: it runs a script that picks ops of the module by name and applies our patterns to them.
#include "dialect/kinds.h"
#include "ir/op_def.h"
#include "patterns/patterns.h"
#include "rewrite/cse.h"

// The ops that a value of the script stands for.
typedef Array(Op *) Handle;

typedef struct {
    Context *ctx;
    Op *module;
    RewriteLog *log;
    Table handles; // by value
} Script;

static Op *find_entry(const Op *module, const char *name) {
    Op *nested = NULL;
    for (Op *op = op_body(module, 0) ? op_body(module, 0)->first : NULL; op; op = op->next) {
        if (op->kind == TRANSFORM_NAMED_SEQUENCE && text_is(symbol_name(op), name) && op_body(op, 0)) return op;
        if (!nested && op->kind == BUILTIN_MODULE) nested = find_entry(op, name);
    }
    return nested;
}

typedef struct {
    const char *tag;
    Op *found;
} TagSearch;

static void look_for_tag(void *user, Op *op) {
    TagSearch *search = user;
    const Attr *tag = op_attr(op, "transform.target_tag");
    if (!search->found && tag && text_is(tag->text, search->tag)) search->found = op;
}

static Op *find_root(Context *ctx, Op *module, const char *tag) {
    if (!tag || !*tag) return module;
    TagSearch search = {tag};
    op_walk(module, look_for_tag, &search);
    if (!search.found) op_fail(ctx, module, "holds no op with transform.target_tag = \"%s\"", tag);
    return search.found;
}

static Handle *new_handle(Script *script, const Value *value) {
    Handle *handle = NEW(&script->ctx->scratch, Handle);
    map_put(&script->ctx->scratch, &script->handles, value, handle);
    return handle;
}

static bool is_erased(const Script *script, const Op *op) {
    while (op && op != script->module) op = op_parent(op);
    return !op;
}

static bool has_types(const Op *op, const Attr *result, const Attr *operands) {
    if (result && (op->result_count != 1 || op_result(op, 0)->type != result->type)) return false;
    if (!operands) return true;
    // One type stands for all the operands.
    Attrs types = operands->elements;
    if (types.count != 1 && types.count != op->operand_count) return false;
    for (int i = 0; i < op->operand_count; i++)
        if (op_operand(op, i)->type != types.at[types.count == 1 ? 0 : i]->type) return false;
    return true;
}

static bool is_match(const Op *op, const Op *match) {
    if (!has_types(op, op_attr(match, "filter_result_type"), op_attr(match, "filter_operand_types"))) return false;
    const Attr *wanted = op_attr(match, "op_attrs"), *names = op_attr(match, "ops");
    for (int i = 0; wanted && i < wanted->elements.count; i += 2)
        if (op_attr(op, wanted->elements.at[i]->text.at) != wanted->elements.at[i + 1]) return false;
    for (int i = 0; names && i < names->elements.count; i++)
        if (text_equal(names->elements.at[i]->text, op_name(op))) return true;
    return !names;
}

// Inner ops come first, as in MLIR.
static void collect_matches(Script *script, Op *op, const Op *match, Handle *found) {
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i])
            for_each_op (nested, block) collect_matches(script, nested, match, found);
    if (is_match(op, match)) array_push(&script->ctx->scratch, found, op);
}

static void apply_listed_patterns(Script *script, const Op *step, Op *target) {
    static const PatternSet canonical[] = {CANONICAL_SETS};
    static const int mmla_families[] = {MMLA_NEON_BYTES, MMLA_NEON_BF16, MMLA_SVE_BYTES, MMLA_SVE_BF16};
    Arena *scratch = &script->ctx->scratch;
    Array(PatternSet) sets = {0};
    PatternSet contractions = {contract_patterns}; // one for all families, so that an op gets one remark
    for (const Op *op = op_body(step, 0) ? op_body(step, 0)->first : NULL; op; op = op->next) {
        if (op->kind == TRANSFORM_CANONICALIZATION)
            for (int i = 0; i < COUNT_OF(canonical); i++) array_push(scratch, &sets, canonical[i]);
        else if (op->kind == TRANSFORM_LOWER_TRANSPOSE)
            array_push(scratch, &sets, (PatternSet){transpose_patterns, (int)op_int(op, "lowering_strategy")});
        else if (op->kind >= TRANSFORM_NEON_I8MM && op->kind <= TRANSFORM_SVE_BFMMLA)
            contractions.option |= mmla_families[op->kind - TRANSFORM_NEON_I8MM];
        else
            op_fail(script->ctx, op, "names no set of patterns that vrw-opt has");
    }
    if (contractions.option) array_push(scratch, &sets, contractions);
    apply_patterns(script->ctx, target, (PatternSets){sets.at, sets.count}, script->log);
    if (!op_attr(step, "apply_cse")) return;
    eliminate_common_subexpressions(script->ctx, target, script->log);
    apply_patterns(script->ctx, target, (PatternSets){sets.at, sets.count}, script->log);
}

static void run_step(Script *script, const Op *step) {
    Context *ctx = script->ctx;
    if (step->kind != TRANSFORM_MATCH && step->kind != TRANSFORM_APPLY_PATTERNS && step->kind != TRANSFORM_APPLY_CSE)
        op_fail(ctx, step, "cannot be run: a script may hold structured.match, apply_patterns and apply_cse");
    if (op_attr(step, "interface")) op_fail(ctx, step, "cannot match by interface; list the ops by name");
    const Handle *targets = map_get(&script->handles, op_operand(step, 0));
    Handle *found = step->kind == TRANSFORM_MATCH ? new_handle(script, op_result(step, 0)) : NULL;
    for (int i = 0; i < targets->count; i++) {
        Op *target = targets->at[i];
        if (is_erased(script, target)) continue;
        if (found)
            collect_matches(script, target, step, found);
        else if (step->kind == TRANSFORM_APPLY_CSE)
            eliminate_common_subexpressions(ctx, target, script->log);
        else if (op_has(target, ISOLATED))
            apply_listed_patterns(script, step, target);
        else
            op_fail(ctx, step, "needs targets that are isolated from above, as functions are, but got '%.*s'",
                    TEXT_ARG(op_name(target)));
    }
}

void run_transform_script(Context *ctx, Op *module, ScriptChoice choice, RewriteLog *log) {
    Op *entry = find_entry(module, choice.entry_point);
    for (int i = 0; i < choice.libraries.count && !entry; i++)
        entry = find_entry(choice.libraries.at[i], choice.entry_point);
    if (!entry)
        op_fail(ctx, module, "holds no transform.named_sequence @%s for --transform-interpreter to run",
                choice.entry_point);
    // A copy runs, as the script lies in the module that it rewrites.
    const Block *body = op_body(op_clone(ctx, entry, &(Table){0}), 0);
    if (body->arguments.count != 1) op_fail(ctx, entry, "expects one argument, which stands for the module");

    ArenaMark mark = arena_mark(&ctx->scratch);
    Script script = {ctx, module, log};
    Handle *root = new_handle(&script, body->arguments.at[0]);
    array_push(&ctx->scratch, root, find_root(ctx, module, choice.root_tag));
    for (const Op *step = body->first; step != body->last; step = step->next) run_step(&script, step);
    arena_release(&ctx->scratch, mark);
}

void erase_transform_scripts(Op *module) {
    for (Op *op = op_body(module, 0)->first, *next; op; op = next) {
        next = op->next;
        if (op->kind == TRANSFORM_NAMED_SEQUENCE) op_erase(op);
        if (op->kind == BUILTIN_MODULE) erase_transform_scripts(op);
    }
}
