// The second round of --emulate-narrow-types: no access of a narrow memref is left, and each becomes a window.
// Where one is made or crosses a call, it is flat bytes if it can be, and a window is opened on those:
//
//   %m = memref.alloc() : memref<3x8xi4>        %bytes = memref.alloc() : memref<12xi8>
//                                               %m = memref.reinterpret_cast %bytes ... to memref<3x8xi8>
//
// Accesses go to the bytes themselves wherever views lead back to them, so most windows end up unused.
#include "dialect/function.h"
#include "dialect/global.h"
#include "dialect/memory.h"
#include "ir/resource.h"
#include "patterns/narrow/narrow.h"
#include "text/spelling.h"

typedef struct {
    Context *ctx;
    RewriteLog *log;
    Op *cursor;     // new ops go before it
    Table bytes_of; // for each window that was opened on flat bytes, or is a view of such a one
    Array(Op *) ops;
} Packer;

static Op *add_op(Packer *p, OpSpec spec) {
    spec.loc = p->cursor->loc;
    Op *op = op_create(p->ctx, &spec);
    block_insert(p->cursor->block, p->cursor, op);
    return op;
}

static Value *add_index(Packer *p, int64_t number) {
    const Attr *value = constant_attr(p->ctx, index_type(p->ctx), (uint64_t)number);
    return op_result(
        add_op(p, (OpSpec){ARITH_CONSTANT, .results = TYPES(value->type), .attrs = NAMED({"value", value})}), 0);
}

static Value *add_binary(Packer *p, int kind, Value *a, Value *b) {
    return op_result(add_op(p, (OpSpec){kind, .operands = VALUES(a, b), .results = TYPES(a->type)}), 0);
}

static Value *add_dim(Packer *p, Value *memref, int dim) {
    Value *number = add_index(p, dim);
    return op_result(
        add_op(p, (OpSpec){MEMREF_DIM, .operands = VALUES(memref, number), .results = TYPES(number->type)}), 0);
}

static Value *bytes_for_elements(Packer *p, Value *count, const Type *narrow) {
    return add_binary(p, ARITH_CEILDIVSI, count, add_index(p, elements_per_byte(narrow)));
}

// Types

static const Type *inner_type(Context *ctx, const Type *type);

// As an argument or result of a function.
static const Type *outer_type(Context *ctx, const Type *type) {
    return is_narrow_memref(type) && packs_flat(type) ? flat_bytes_type(ctx, type) : inner_type(ctx, type);
}

static Types outer_types(Context *ctx, Types types) {
    const Type **changed = NEW_ARRAY(&ctx->scratch, const Type *, types.count);
    for (int i = 0; i < types.count; i++) changed[i] = outer_type(ctx, types.at[i]);
    return (Types){changed, types.count};
}

static const Type *inner_type(Context *ctx, const Type *type) {
    if (type->kind != TYPE_FUNCTION) return is_narrow_memref(type) ? window_type(ctx, type) : type;
    Types inputs = outer_types(ctx, type->inputs);
    return function_type(ctx, inputs, outer_types(ctx, type->results));
}

// Windows

// `source` as a memref of this type, with these dynamic sizes. Its rows have no gaps, unless the type says otherwise.
static Value *reinterpreted(Packer *p, Value *source, const Type *type, Values sizes) {
    int64_t strides[MAX_RANK], offset;
    memref_strides(type, strides, &offset);
    Value *operands[1 + 2 * MAX_RANK] = {source};
    for (int i = 0; i < sizes.count; i++) operands[1 + i] = sizes.at[i];

    int stride_count = count_dynamic((Ints){strides, type->rank});
    Value *stride = stride_count ? add_index(p, 1) : NULL;
    for (int d = type->rank - 1, size = sizes.count, next = stride_count; next; d--) {
        if (strides[d] == DYNAMIC) operands[sizes.count + next--] = stride;
        stride = add_binary(p, ARITH_MULI, stride,
                            type->shape[d] == DYNAMIC ? sizes.at[--size] : add_index(p, type->shape[d]));
    }
    Context *ctx = p->ctx;
    OpSpec cast = {MEMREF_REINTERPRET_CAST, .operands = {operands, 1 + sizes.count + stride_count},
                   .group_sizes = INTS(1, 0, sizes.count, stride_count), .results = TYPES(type),
                   .attrs = NAMED({"static_offsets", i64_array_attr(ctx, INTS(offset))},
                                  {"static_sizes", i64_array_attr(ctx, type_shape(type))},
                                  {"static_strides", i64_array_attr(ctx, (Ints){strides, type->rank})})};
    return op_result(add_op(p, cast), 0);
}

// The narrow value becomes flat bytes, and its users get a window. The cursor stands just after its definition.
static void open_window(Packer *p, Value *value, Values sizes) {
    const Type *narrow = value->type;
    Value users = {0}; // holds the uses, while the new ops are given the value itself
    value_replace_uses(value, &users);
    value->type = flat_bytes_type(p->ctx, narrow);
    Value *rows = NULL;
    if (narrow->lanes == DYNAMIC && !sizes.count) {
        Value *bytes = add_dim(p, value, 0);
        rows = add_binary(p, ARITH_DIVSI, bytes, add_index(p, elements_in_row(narrow) / elements_per_byte(narrow)));
        sizes = (Values){&rows, 1};
    }
    Value *window = reinterpreted(p, value, narrow, sizes);
    value_replace_uses(&users, window);
    map_put(&p->ctx->scratch, &p->bytes_of, window, value);
}

static void open_if_flat(Packer *p, Value *value) {
    if (is_narrow_memref(value->type) && packs_flat(value->type)) open_window(p, value, (Values){0});
}

// All the bytes from the start of a window's buffer to its last element.
static Value *bytes_behind(Packer *p, Value *window) {
    Value *known = map_get(&p->bytes_of, window);
    if (known) return known;
    Context *ctx = p->ctx;
    const Type *type = window->type, *results[2 + 2 * MAX_RANK];
    results[0] = memref_type(ctx, (Ints){0}, type->element, NULL, type->memory_space);
    for (int i = 1; i < 2 + 2 * type->rank; i++) results[i] = index_type(ctx);
    Op *numbers = add_op(p, (OpSpec){MEMREF_EXTRACT_STRIDED_METADATA, .operands = VALUES(window),
                                     .results = {results, 2 + 2 * type->rank}});
    Value *zero = add_index(p, 0), *one = add_index(p, 1), *end = add_binary(p, ARITH_ADDI, op_result(numbers, 1), one);
    for (int d = 0; d < type->rank; d++) {
        Value *steps = add_binary(p, ARITH_SUBI, op_result(numbers, 2 + d), one);
        Value *reach = add_binary(p, ARITH_MULI, steps, op_result(numbers, 2 + type->rank + d));
        end = add_binary(p, ARITH_ADDI, end, add_binary(p, ARITH_MAXSI, reach, zero));
    }
    const Type *bytes = memref_type(ctx, INTS(DYNAMIC), integer_type(ctx, 8), NULL, type->memory_space);
    return reinterpreted(p, window, bytes, VALUES(bytes_for_elements(p, end, type)));
}

static void flatten_operands(Packer *p, Op *op) {
    for (int i = 0; i < op->operand_count; i++) {
        Value *window = op_operand(op, i);
        const Type *narrow = window->type;
        if (!is_narrow_memref(narrow) || !packs_flat(narrow)) continue;
        const Type *flat = flat_bytes_type(p->ctx, narrow);
        Value *bytes = map_get(&p->bytes_of, window);
        if (flat->lanes == DYNAMIC) {
            Value *rows = add_dim(p, window, 0);
            Value *size =
                add_binary(p, ARITH_MULI, rows, add_index(p, elements_in_row(narrow) / elements_per_byte(narrow)));
            bytes = reinterpreted(p, window, flat, VALUES(size));
        } else if (!bytes || bytes->type != flat) {
            bytes = reinterpreted(p, window, flat, (Values){0});
        }
        use_set(&op->operands[i], bytes);
    }
}

// Ops

static void tell(Packer *p, const Op *op, const char *what) {
    log_count(p->ctx, p->log, "narrow-buffer");
    if (p->log->remarks) diag_report(&p->ctx->diag, SEVERITY_REMARK, op->loc, "'%.*s' %s", TEXT_ARG(op_name(op)), what);
}

// A buffer with a layout stays a window, which is longer than its bytes.
static void pack_buffer(Packer *p, Op *op) {
    const Type *narrow = op_result(op, 0)->type;
    if (!is_narrow_memref(narrow) || narrow->layout) return;
    Uses given = op_group(op, "dynamic_sizes");
    if (narrow->lanes == DYNAMIC && !given.count) op_fail(p->ctx, op, "cannot be packed: its size overflows");
    tell(p, op, "now makes packed bytes");
    Value *sizes[MAX_RANK];
    for (int i = 0; i < given.count; i++) sizes[i] = given.at[i].value;
    if (narrow->lanes == DYNAMIC) {
        Value *count = add_index(p, 1);
        for (int d = 0, next = 0; d < narrow->rank; d++)
            count = add_binary(p, ARITH_MULI, count,
                               narrow->shape[d] == DYNAMIC ? sizes[next++] : add_index(p, narrow->shape[d]));
        use_set(given.at, bytes_for_elements(p, count, narrow));
    }
    int first = (int)(given.at - op->operands), kept = narrow->lanes == DYNAMIC;
    while (op->operand_count > first + kept) op_erase_operand(op, op->operand_count - 1);
    if (op->kind != MEMREF_VIEW) op_set_attr(p->ctx, op, "operandSegmentSizes", i32_array_attr(p->ctx, INTS(kept, 0)));
    p->cursor = op->next;
    open_window(p, op_result(op, 0), (Values){sizes, given.count});
}

static const Attr *packed_value(Context *ctx, const Attr *dense, const Type *narrow, const Type *flat) {
    int width = narrow->element->width, per_byte = elements_per_byte(narrow);
    const Type *tensor =
        intern_type(ctx, &(Type){TYPE_TENSOR, .element = flat->element, .rank = 1, .shape = flat->shape});
    if (dense->splat) return constant_attr(ctx, tensor, attr_lane(dense, 0) * (UINT8_MAX / low_mask(width)));
    uint64_t *bytes = NEW_ARRAY(&ctx->scratch, uint64_t, flat->lanes);
    for (int64_t i = 0; i < narrow->lanes; i++) bytes[i / per_byte] |= attr_lane(dense, i) << i % per_byte * width;
    return dense_attr(ctx, tensor, bytes);
}

static void pack_global(Packer *p, Op *op) {
    Context *ctx = p->ctx;
    const Type *narrow = global_type(ctx, op);
    if (!is_narrow_memref(narrow)) return;
    const Attr *value = global_value(ctx, op);
    if (!packs_flat(narrow)) op_fail(ctx, op, "cannot be packed, as it has a layout, or its size overflows");
    if (!value) op_fail(ctx, op, "cannot be packed: its value is " UNREADABLE_VALUE);
    tell(p, op, "now holds packed bytes");
    const Type *flat = flat_bytes_type(ctx, narrow);
    op_set_attr(ctx, op, "type", type_attr(ctx, flat));
    if (value->kind == ATTR_DENSE) op_set_attr(ctx, op, "initial_value", packed_value(ctx, value, narrow, flat));
}

static void pack_function(Packer *p, Op *op) {
    const Type *signature = function_signature(op), *packed = inner_type(p->ctx, signature);
    if (packed == signature) return;
    tell(p, op, "now takes or gives packed bytes");
    op_set_attr(p->ctx, op, "function_type", type_attr(p->ctx, packed));
    if (!op_body(op, 0)) return;
    p->cursor = op_body(op, 0)->first;
    for (int i = 0; i < signature->inputs.count; i++) open_if_flat(p, op_body(op, 0)->arguments.at[i]);
}

static void inherit_bytes(Packer *p, const Op *view) {
    Value *bytes = map_get(&p->bytes_of, op_operand(view, 0));
    if (bytes) map_put(&p->ctx->scratch, &p->bytes_of, op_result(view, 0), bytes);
}

// The promise is of the first element, which lies elsewhere than the window says unless it is the buffer's first.
static void pack_assumption(Packer *p, Op *op) {
    Value *memref = op_operand(op, 0), *result = op_result(op, 0);
    if (!is_narrow_memref(memref->type)) return;
    Value *bytes = map_get(&p->bytes_of, memref);
    value_replace_uses(result, memref);
    if (memref->type->layout || !bytes) {
        op_erase(op);
        return;
    }
    use_set(&op->operands[0], bytes);
    result->type = bytes->type;
}

static void replace_stand_in(Packer *p, Op *cast) {
    value_replace_uses(op_result(cast, 0), bytes_behind(p, op_operand(cast, 0)));
    op_erase(cast);
}

static bool is_stand_in(Context *ctx, const Op *op) {
    if (op->operand_count != 1 || op->result_count != 1 || !is_narrow_memref(op_operand(op, 0)->type)) return false;
    const Type *from = op_operand(op, 0)->type;
    int64_t strides[MAX_RANK], offset;
    return from->rank != UNRANKED && memref_strides(from, strides, &offset) &&
           op_result(op, 0)->type == memref_type(ctx, INTS(DYNAMIC), integer_type(ctx, 8), NULL, from->memory_space);
}

// These only hand a memref on, or look at its numbers.
static bool works_on_windows(const Op *op) {
    switch (op->kind) {
    case MEMREF_REINTERPRET_CAST:
    case MEMREF_MEMORY_SPACE_CAST:
    case MEMREF_DIM:
    case MEMREF_RANK:
    case MEMREF_EXTRACT_STRIDED_METADATA:
    case MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX:
    case ARITH_SELECT:
    case UB_POISON: return true;
    default: return op->kind != VECTOR_MASK && op_has(op, TERMINATOR | RECURSIVE_EFFECTS);
    }
}

static void require_packable(Context *ctx, const Op *op) {
    for (int i = 0; i < op_type_count(op) && !works_on_windows(op); i++)
        if (is_narrow_memref(op_type_at(op, i)))
            op_fail(ctx, op, "cannot work on %s once its elements are packed; --remarks may say why",
                    type_text(ctx, op_type_at(op, i)));
}

static void pack_op(Packer *p, Op *op) {
    p->cursor = op;
    switch (op->kind) {
    case FUNC_FUNC:
    case GPU_FUNC: pack_function(p, op); break;
    case MEMREF_GLOBAL: pack_global(p, op); break;
    case MEMREF_ALLOC:
    case MEMREF_ALLOCA:
    case MEMREF_VIEW: pack_buffer(p, op); break;
    case MEMREF_ASSUME_ALIGNMENT: pack_assumption(p, op); break;
    case MEMREF_CAST:
    case MEMREF_SUBVIEW:
    case MEMREF_COLLAPSE_SHAPE:
    case MEMREF_EXPAND_SHAPE:
    case MEMREF_TRANSPOSE: inherit_bytes(p, op); break;
    case MEMREF_DEALLOC:
        if (map_get(&p->bytes_of, op_operand(op, 0))) use_set(op->operands, map_get(&p->bytes_of, op_operand(op, 0)));
        break;
    case FUNC_RETURN:
    case GPU_RETURN:
    case GPU_LAUNCH_FUNC:
    case FUNC_CALL:
    case FUNC_CALL_INDIRECT:
    case MEMREF_GET_GLOBAL:
        flatten_operands(p, op);
        p->cursor = op->next;
        for (int i = 0; i < op->result_count; i++) open_if_flat(p, op_result(op, i));
        break;
    default:
        if (op->kind == BUILTIN_UNREALIZED_CONVERSION_CAST && is_stand_in(p->ctx, op))
            replace_stand_in(p, op);
        else
            require_packable(p->ctx, op);
    }
}

static void list_op(void *user, Op *op) {
    Packer *p = user;
    array_push(&p->ctx->scratch, &p->ops, op);
}

static void retype(void *user, Op *op) {
    Context *ctx = user;
    for (int i = 0; i < op->result_count; i++) op->results[i].type = inner_type(ctx, op->results[i].type);
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i])
            for (int j = 0; j < block->arguments.count; j++)
                block->arguments.at[j]->type = inner_type(ctx, block->arguments.at[j]->type);
}

void emulate_narrow_types(Context *ctx, Op *module, RewriteLog *log) {
    apply_patterns(ctx, module, PATTERN_SETS({narrow_access_patterns}), log);
    ArenaMark mark = arena_mark(&ctx->scratch);
    Packer packer = {ctx, log};
    op_walk(module, list_op, &packer);
    for (int i = 0; i < packer.ops.count; i++) pack_op(&packer, packer.ops.at[i]);
    op_walk(module, retype, ctx);
    arena_release(&ctx->scratch, mark);
    apply_patterns(ctx, module, (PatternSets){0}, log); // folds, and erases the windows that are not used
}
