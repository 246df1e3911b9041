// The llvm dialect's ops on values and memory. MLIR leaves some rules, such as that llvm.trunc narrows, for LLVM to
// check later. They are checked here, as nothing comes later.
#include "dialect/llvm.h"

#include <inttypes.h>

#include "dialect/dialects.h"
#include "dialect/enums.h"
#include "dialect/folding.h"
#include "dialect/memory.h"
#include "dialect/rules.h"
#include "ir/resource.h"

// clang-format off
const EnumDef llvm_fastmath = {"llvm.fastmath", ENUM_ANGLED, "none fast=127 nnan=2 ninf nsz arcp contract afn reassoc=1", ", "};
const EnumDef llvm_overflow = {"llvm.overflow", ENUM_I32, "none nsw nuw", ", "};
const EnumDef llvm_no_wrap = {"llvm.no_wrap", ENUM_I32, "none inbounds=3 inbounds_flag=1 nusw nuw", "|"};
const EnumDef llvm_icmp = {"llvm.icmp", ENUM_I64, "eq ne slt sle sgt sge ult ule ugt uge"};
const EnumDef llvm_fcmp = {"llvm.fcmp", ENUM_I64, "_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true"};
const EnumDef llvm_ordering = {"llvm.ordering", ENUM_I64, "not_atomic unordered monotonic acquire=4 release acq_rel seq_cst"};
// clang-format on

int64_t op_fast_math(const Op *op) {
    const Attr *flags = op_attr(op, op->kind >= LLVM_FUNC ? "fastmathFlags" : "fastmath");
    return flags && flags->kind == ATTR_ENUM ? attr_int(flags) : 0;
}

bool is_llvm_type(const Type *type) {
    switch (type->kind) {
    case TYPE_INTEGER: return type->signedness == SIGNLESS;
    case TYPE_FLOAT: return type->format <= FLOAT_F64 || type->width > 64;
    case TYPE_VECTOR: return type->rank == 1 && is_llvm_type(type->element);
    case TYPE_POINTER: return true;
    case TYPE_OPAQUE: return text_starts_with(type->spelling, "!llvm.");
    default: return false;
    }
}

bool check_llvm_types(Context *ctx, const Op *op) {
    for (int i = 0; i < op_type_count(op); i++) {
        const Type *type = op_type_at(op, i);
        if (!is_llvm_type(type))
            return op_error(ctx, op, "expects types that LLVM has, but found %s", type_text(ctx, type));
    }
    return true;
}

// Constants

// Integers go at any width. A float keeps its format, or gives its bits to an integer.
static bool constant_fits(const Type *written, const Type *type) {
    if (written->kind == TYPE_FLOAT) return type == written || is_integer(type, written->width);
    return (written->kind == TYPE_INTEGER || written->kind == TYPE_INDEX) && type->kind == TYPE_INTEGER;
}

static bool verify_constant(Context *ctx, const Op *op) {
    const Attr *value = op_attr(op, "value");
    const Type *type = op_result(op, 0)->type, *written = value->type;
    if (!check_llvm_types(ctx, op)) return false;
    bool fits = false;
    if (value->kind == ATTR_INTEGER || value->kind == ATTR_FLOAT)
        fits = constant_fits(written, value->kind == ATTR_FLOAT ? scalar_of(type) : type);
    else if (type->kind == TYPE_OPAQUE) // an array or a struct, which only passes through
        fits = true;
    else if (value->kind == ATTR_DENSE)
        fits = is_vector(type) && constant_fits(written->element, type->element) &&
               (type->scalable ? value->splat : written->lanes == type->lanes);
    else if (value->kind == ATTR_OPAQUE)
        fits = written && constant_fits(scalar_of(written), scalar_of(type));
    return fits || op_error(ctx, op, "cannot make %s of %s", type_text(ctx, type), attr_text(ctx, value));
}

static uint64_t converted_lane(const Attr *value, int64_t lane, const Type *element) {
    const Type *written = scalar_of(value->type);
    uint64_t bits = attr_lane(value, lane);
    bool is_signed = written->signedness != UNSIGNED && written->width > 1;
    return zero_extend(is_signed ? (uint64_t)sign_extend(bits, written->width) : bits, element->width);
}

const Attr *llvm_constant_value(Context *ctx, const Op *op) {
    const Attr *value = with_resource_read(ctx, op_attr(op, "value"));
    const Type *type = op_result(op, 0)->type, *element = scalar_of(type);
    if (!has_bits(element) || value->kind == ATTR_OPAQUE || !has_bits(scalar_of(value->type))) return NULL;
    if (value->kind == ATTR_DENSE && !value->splat && value->type->lanes != type->lanes) return NULL;
    if (value->type == type) return value;
    if (value->kind != ATTR_DENSE || value->splat) return constant_attr(ctx, type, converted_lane(value, 0, element));
    uint64_t *lanes = NEW_ARRAY(&ctx->arena, uint64_t, type->lanes);
    for (int64_t i = 0; i < type->lanes; i++) lanes[i] = converted_lane(value, i, element);
    return dense_attr(ctx, type, lanes);
}

static Fold fold_commutative(Context *ctx, Op *op) {
    (void)ctx;
    return move_constant_right(op) ? FOLDED_IN_PLACE : NO_FOLD;
}

// Casts and selection

static bool same_lanes(const Type *a, const Type *b) {
    return is_vector(a) == is_vector(b) && a->lanes == b->lanes && a->scalable == b->scalable;
}

bool check_llvm_cast(Context *ctx, const Op *op) {
    if (!check_llvm_types(ctx, op)) return false;
    return same_lanes(op_operand(op, 0)->type, op_result(op, 0)->type) ||
           refuse_cast(ctx, op, "a result with its operand's shape");
}

static int added_bits(const Op *op) {
    return scalar_of(op_result(op, 0)->type)->width - scalar_of(op_operand(op, 0)->type)->width;
}

static bool verify_extension(Context *ctx, const Op *op) {
    return check_llvm_cast(ctx, op) && (added_bits(op) > 0 || refuse_cast(ctx, op, "a result with wider elements"));
}

static bool verify_truncation(Context *ctx, const Op *op) {
    return check_llvm_cast(ctx, op) && (added_bits(op) < 0 || refuse_cast(ctx, op, "a result with narrower elements"));
}

static bool verify_bitcast(Context *ctx, const Op *op) {
    const Type *from = op_operand(op, 0)->type, *to = op_result(op, 0)->type;
    if (!check_llvm_types(ctx, op)) return false;
    if (scalar_of(from)->kind == TYPE_POINTER || scalar_of(to)->kind == TYPE_POINTER)
        return from == to || refuse_cast(ctx, op, "a result with the same pointers");
    bool same_size =
        dynamic_multiply(from->lanes, scalar_of(from)->width) == dynamic_multiply(to->lanes, scalar_of(to)->width);
    return (same_size && from->scalable == to->scalable) || refuse_cast(ctx, op, "a result with as many bits");
}

static Fold fold_bitcast(Context *ctx, Op *op) {
    (void)ctx;
    Value *source = op_operand(op, 0);
    if (source->type == op_result(op, 0)->type) return fold_to_value(source);
    return defined_by(source, LLVM_BITCAST) ? fold_past_producer(op) : NO_FOLD;
}

static bool verify_select(Context *ctx, const Op *op) {
    const Type *condition = op_operand(op, 0)->type, *type = op_result(op, 0)->type;
    if (!is_vector(condition) || same_lanes(condition, type)) return check_llvm_types(ctx, op);
    return op_error(ctx, op, "expects a condition with the shape of %s, but found %s", type_text(ctx, type),
                    type_text(ctx, condition));
}

// Vectors

static const Type *shuffled_type(Context *ctx, const Type *source, Ints mask) {
    return vector_type(ctx, INTS(mask.count), source->scalable, source->element);
}

static void parse_shuffle(Parser *p) {
    const Type *source = slot_type(p, "lhs");
    Ints mask = attr_ints(slot_attr(p, "mask"));
    if (!is_vector(source) || source->rank != 1 || !mask.count)
        parse_error(p, parser_op_loc(p), "expected vectors of rank 1 and a mask that is not empty");
    set_type(p, "result", shuffled_type(parser_context(p), source, mask));
}

static bool verify_shuffle(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type;
    Ints mask = op_ints(op, "mask");
    for (int i = 0; i < mask.count; i++) {
        if (source->scalable && mask.at[i]) return op_error(ctx, op, "expects a mask of zeros for scalable vectors");
        if (mask.at[i] < -1 || mask.at[i] / 2 >= source->lanes)
            return op_error(ctx, op, "expects lanes of its operands or -1 in its mask, but found %" PRId64, mask.at[i]);
    }
    if (!mask.count) return op_error(ctx, op, "expects a mask that is not empty");
    return check_result(ctx, op, shuffled_type(ctx, source, mask)) && check_llvm_types(ctx, op);
}

static bool verify_matrix_transpose(Context *ctx, const Op *op) {
    int64_t rows = op_int(op, "rows"), columns = op_int(op, "columns");
    if (rows < 1) return op_error(ctx, op, "expects at least one row");
    return check_count(ctx, op, "lanes for its rows and columns", op_operand(op, 0)->type->lanes, rows * columns) &&
           check_llvm_types(ctx, op);
}

// Memory

enum { NOT_ATOMIC, ACQUIRE = 4, RELEASE, ACQUIRE_RELEASE };

static bool verify_access(Context *ctx, const Op *op) {
    int64_t ordering = op_int(op, "ordering");
    const Type *type = (op->kind == LLVM_LOAD ? op_result(op, 0) : op_operand(op, 0))->type;
    if (!check_llvm_types(ctx, op)) return false;
    if (ordering == NOT_ATOMIC)
        return !op_attr(op, "syncscope") || op_error(ctx, op, "has a syncscope, but is not atomic");
    if (ordering == ACQUIRE_RELEASE || ordering == (op->kind == LLVM_LOAD ? RELEASE : ACQUIRE))
        return op_error(ctx, op, "cannot have this atomic ordering");
    if (type->width < 8 || !is_power_of_two((uint64_t)type->width))
        return op_error(ctx, op, "cannot access %s atomically", type_text(ctx, type));
    return op_attr(op, "alignment") || op_error(ctx, op, "is atomic, so it needs an alignment");
}

static void parse_load(Parser *p) {
    parse_dereferenceable(p);
    parse_format(p, "{attrs} : type(base) -> type(result)");
}

static void print_load(Printer *p, const Op *op) {
    print_dereferenceable(p, op);
    print_format(p, op, " {attrs dereferenceable} : type(base) -> type(result)");
}

enum { MAX_CONSTANT_INDEX = 1 << 28 }; // MLIR folds no larger one into the op

static void parse_getelementptr(Parser *p) {
    Context *ctx = parser_context(p);
    Array(int64_t) constants = {0};
    do {
        Loc loc = parser_loc(p);
        bool is_operand = next_is(p, "%");
        int64_t constant = is_operand ? INT32_MIN : parse_int(p);
        if (is_operand)
            add_operand(p, "indices", parse_operand(p), NULL);
        else if (constant <= INT32_MIN || constant > INT32_MAX)
            parse_error(p, loc, "expected a constant index that fits in 32 bits");
        array_push(parser_arena(p), &constants, constant);
    } while (accept(p, ","));
    set_attr(p, "rawConstantIndices", i32_array_attr(ctx, (Ints){constants.at, constants.count}));
    parse_format(p, "] {attrs} : signature(operands, results), #elem_type");
}

static void print_getelementptr(Printer *p, const Op *op) {
    MixedList indices = getelementptr_indices(op);
    for (int i = 0, next = 0; i < indices.constants.count; i++) {
        if (i) print_string(p, ", ");
        if (indices.constants.at[i] == indices.dynamic)
            print_value(p, indices.operands.at[next++].value);
        else
            print_int(p, indices.constants.at[i]);
    }
    print_string(p, "]");
    print_attrs(p, op, "rawConstantIndices elem_type noWrapFlags");
    print_format(p, op, " : signature(operands, results), #elem_type");
}

// The base's kind of pointer, in the shape that the vectors among the operands share.
static bool check_pointer_result(Context *ctx, const Op *op) {
    const Type *pointer = scalar_of(op_operand(op, 0)->type), *wanted = pointer;
    for (int i = 0; i < op->operand_count; i++) {
        const Type *type = op_operand(op, i)->type;
        if (!is_vector(type)) continue;
        if (is_vector(wanted) && !same_lanes(type, wanted))
            return op_error(ctx, op, "expects vectors of one shape, but found %s for %s", type_text(ctx, type),
                            type_text(ctx, wanted));
        wanted = with_element(ctx, type, pointer);
    }
    return check_result(ctx, op, wanted);
}

static bool verify_getelementptr(Context *ctx, const Op *op) {
    MixedList indices = getelementptr_indices(op);
    const Type *element = op_attr(op, "elem_type")->type;
    const Type *innermost = element;
    int dynamic = 0, most = 1;
    for (; innermost->element; innermost = innermost->element) most++;
    for (int i = 0; i < indices.constants.count; i++) dynamic += indices.constants.at[i] == indices.dynamic;
    if (!is_llvm_type(element))
        return op_error(ctx, op, "expects an element type that LLVM has, but found %s", type_text(ctx, element));
    if (!indices.constants.count || (innermost->kind != TYPE_OPAQUE && indices.constants.count > most))
        return op_error(ctx, op, "cannot index %s with %d indices", type_text(ctx, element), indices.constants.count);
    return check_count(ctx, op, "operands for its dynamic indices", indices.operands.count, dynamic) &&
           check_llvm_types(ctx, op) && check_pointer_result(ctx, op);
}

// Indices that are small constants move into the op. A single 0 leaves the base as it is.
static Fold fold_getelementptr(Context *ctx, Op *op) {
    Ints old = op_ints(op, "rawConstantIndices");
    if (is_vector(op_result(op, 0)->type) || old.count > MAX_RANK) return NO_FOLD;
    if (ints_equal(old, INTS(0))) return fold_to_value(op_operand(op, 0));
    int64_t constants[MAX_RANK];
    int count = op->operand_count;
    for (int i = 0, next = 1; i < old.count; i++) {
        constants[i] = old.at[i];
        if (old.at[i] != INT32_MIN) continue;
        const Value *index = op_operand(op, next++);
        const Attr *value =
            defined_by(index, LLVM_CONSTANT) ? llvm_constant_value(ctx, index->op) : value_numbers(index);
        int64_t number =
            value && value->kind == ATTR_INTEGER ? sign_extend(value->bits, index->type->width) : INT64_MAX;
        if (number < -MAX_CONSTANT_INDEX || number >= MAX_CONSTANT_INDEX) continue;
        constants[i] = number;
        op_erase_operand(op, --next);
    }
    if (op->operand_count == count) return NO_FOLD;
    op_set_attr(ctx, op, "rawConstantIndices", i32_array_attr(ctx, (Ints){constants, old.count}));
    return FOLDED_IN_PLACE;
}

#define INTEGERS "int|vector<_ x int>"
#define FLOATS "float|vector<_ x float>"
#define POINTERS "ptr|vector<_ x ptr>"
#define FAST "#fastmathFlags: llvm.fastmath = none"
#define WRAPS "#overflowFlags: llvm.overflow = none"
#define ATOMIC "{atomic {syncscope(#syncscope)} #ordering}"
#define BINARY(types) "%lhs: " types ", %rhs: type(lhs)"
#define MEMORY_ATTRS                                                                                          \
    "#alignment?: i64, #volatile_?: unit, #nontemporal?: unit, #invariantGroup?: unit, #syncscope?: string, " \
    "#ordering: llvm.ordering = not_atomic, " ALIAS_ATTRS

// The slots and formats of the ops that come in families.
#define PLAIN_INT BINARY(INTEGERS) " -> %result: type(lhs)", "%lhs, %rhs {attrs} : type(lhs)"
#define WRAPPING_INT \
    BINARY(INTEGERS) ", " WRAPS " -> %result: type(lhs)", "%lhs, %rhs {overflow<#overflowFlags>} {attrs} : type(lhs)"
#define FLAGGED_INT(word, flag) \
    BINARY(INTEGERS) ", #" flag "?: unit -> %result: type(lhs)", "{" word " #" flag "} %lhs, %rhs {attrs} : type(lhs)"
#define PLAIN_FLOAT \
    BINARY(FLOATS) ", " FAST " -> %result: type(lhs)", "%lhs, %rhs {attrs} : type(lhs)", .verify = check_llvm_types
#define CAST(from, to) "%source: " from " -> %result: " to, "%source {attrs} : type(source) to type(result)"
#define UNSIGNED_CAST(to)                                    \
    "%source: " INTEGERS ", #nonNeg?: unit -> %result: " to, \
        "{nneg #nonNeg} %source {attrs} : type(source) to type(result)"
#define NO_OPERANDS "-> %result", "{attrs} : type(result)", .verify = check_llvm_types

// clang-format off
const OpDef llvm_ops[] = {
    {"llvm.mlir.constant", LLVM_CONSTANT, PURE | CONSTANT_LIKE,
     "#value: any -> %result", "(#value) {attrs} : type(result)", .verify = verify_constant},
    {"llvm.mlir.poison", LLVM_POISON, PURE | CONSTANT_LIKE, NO_OPERANDS},
    {"llvm.mlir.undef", LLVM_UNDEF, PURE | CONSTANT_LIKE, NO_OPERANDS},
    {"llvm.mlir.zero", LLVM_ZERO, PURE | CONSTANT_LIKE, NO_OPERANDS},

    {"llvm.add", LLVM_ADD, PURE | COMMUTATIVE, WRAPPING_INT, .fold = fold_commutative},
    {"llvm.sub", LLVM_SUB, PURE, WRAPPING_INT},
    {"llvm.mul", LLVM_MUL, PURE | COMMUTATIVE, WRAPPING_INT, .fold = fold_commutative},
    {"llvm.shl", LLVM_SHL, PURE, WRAPPING_INT},
    {"llvm.sdiv", LLVM_SDIV, PURE, FLAGGED_INT("exact", "isExact")},
    {"llvm.udiv", LLVM_UDIV, PURE, FLAGGED_INT("exact", "isExact")},
    {"llvm.lshr", LLVM_LSHR, PURE, FLAGGED_INT("exact", "isExact")},
    {"llvm.ashr", LLVM_ASHR, PURE, FLAGGED_INT("exact", "isExact")},
    {"llvm.or", LLVM_OR, PURE, FLAGGED_INT("disjoint", "isDisjoint")},
    {"llvm.srem", LLVM_SREM, PURE, PLAIN_INT},
    {"llvm.urem", LLVM_UREM, PURE, PLAIN_INT},
    {"llvm.and", LLVM_AND, PURE, PLAIN_INT},
    {"llvm.xor", LLVM_XOR, PURE, PLAIN_INT},

    {"llvm.fadd", LLVM_FADD, PURE, PLAIN_FLOAT},
    {"llvm.fsub", LLVM_FSUB, PURE, PLAIN_FLOAT},
    {"llvm.fmul", LLVM_FMUL, PURE, PLAIN_FLOAT},
    {"llvm.fdiv", LLVM_FDIV, PURE, PLAIN_FLOAT},
    {"llvm.fneg", LLVM_FNEG, PURE,
     "%source: " FLOATS ", " FAST " -> %result: type(source)",
     "%source {attrs} : type(source)", .verify = check_llvm_types},
    {"llvm.intr.fma", LLVM_FMA, PURE,
     BINARY(FLOATS) ", %acc: type(lhs), " FAST " -> %result: type(lhs)",
     "(%lhs, %rhs, %acc) {attrs} : signature(operands, results)", .verify = check_llvm_types},

    {"llvm.icmp", LLVM_ICMP, PURE,
     "#predicate: llvm.icmp, " BINARY(INTEGERS "|" POINTERS) " -> %result: bools(lhs)",
     "quoted(predicate) %lhs, %rhs {attrs} : type(lhs)"},
    {"llvm.fcmp", LLVM_FCMP, PURE,
     "#predicate: llvm.fcmp, " BINARY(FLOATS) ", " FAST " -> %result: bools(lhs)",
     "quoted(predicate) %lhs, %rhs {attrs} : type(lhs)", .verify = check_llvm_types},
    {"llvm.select", LLVM_SELECT, PURE,
     "%condition: i1|vector<_ x i1>, " BINARY("any") ", " FAST " -> %result: type(lhs)",
     "%condition, %lhs, %rhs {attrs} : type(condition), type(lhs)", .verify = verify_select},

    {"llvm.sext", LLVM_SEXT, PURE, CAST(INTEGERS, INTEGERS), .verify = verify_extension},
    {"llvm.zext", LLVM_ZEXT, PURE, UNSIGNED_CAST(INTEGERS), .verify = verify_extension},
    {"llvm.trunc", LLVM_TRUNC, PURE,
     "%source: " INTEGERS ", " WRAPS " -> %result: " INTEGERS,
     "%source {overflow<#overflowFlags>} {attrs} : type(source) to type(result)", .verify = verify_truncation},
    {"llvm.fpext", LLVM_FPEXT, PURE, CAST(FLOATS, FLOATS), .verify = verify_extension},
    {"llvm.fptrunc", LLVM_FPTRUNC, PURE, CAST(FLOATS, FLOATS), .verify = verify_truncation},
    {"llvm.sitofp", LLVM_SITOFP, PURE, CAST(INTEGERS, FLOATS), .verify = check_llvm_cast},
    {"llvm.uitofp", LLVM_UITOFP, PURE, UNSIGNED_CAST(FLOATS), .verify = check_llvm_cast},
    {"llvm.fptosi", LLVM_FPTOSI, PURE, CAST(FLOATS, INTEGERS), .verify = check_llvm_cast},
    {"llvm.fptoui", LLVM_FPTOUI, PURE, CAST(FLOATS, INTEGERS), .verify = check_llvm_cast},
    {"llvm.bitcast", LLVM_BITCAST, PURE, CAST("int|float|ptr|vector", "int|float|ptr|vector"),
     .verify = verify_bitcast, .fold = fold_bitcast},

    {"llvm.extractelement", LLVM_EXTRACTELEMENT, PURE,
     "%source: vector, %position: int -> %result: element(source)",
     "%source[%position : type(position)] {attrs} : type(source)", .verify = check_llvm_types},
    {"llvm.insertelement", LLVM_INSERTELEMENT, PURE,
     "%dest: vector, %value: element(dest), %position: int -> %result: type(dest)",
     "%value, %dest[%position : type(position)] {attrs} : type(dest)", .verify = check_llvm_types},
    {"llvm.shufflevector", LLVM_SHUFFLEVECTOR, PURE,
     BINARY("vector<_ x any>") ", #mask: i32-array -> %result: vector",
     "%lhs, %rhs #mask {attrs} : type(lhs) ", .parse = parse_shuffle, .verify = verify_shuffle},
    {"llvm.intr.stepvector", LLVM_STEPVECTOR, PURE, "-> %result: vector<_ x int>", "{attrs} : type(result)"},
    // The matrix lies column by column. MLIR does not count this op as pure, and so keeps one that is not used.
    {"llvm.intr.matrix.transpose", LLVM_MATRIX_TRANSPOSE, 0,
     "%source: vector<n x any>, #rows: i32, #columns: i32 -> %result: type(source)",
     "%source {attrs} : type(source) into type(result)", .verify = verify_matrix_transpose},

    {"llvm.load", LLVM_LOAD, READS,
     "%base: ptr, " MEMORY_ATTRS ", #invariant?: unit, #dereferenceable?: any -> %result",
     "{volatile #volatile_} %base " ATOMIC " {invariant #invariant} {invariant_group #invariantGroup}",
     .parse = parse_load, .print = print_load, .verify = verify_access},
    {"llvm.store", LLVM_STORE, WRITES,
     "%value, %base: ptr, " MEMORY_ATTRS,
     "{volatile #volatile_} %value, %base " ATOMIC " {invariant_group #invariantGroup} {attrs}"
     " : type(value), type(base)", .verify = verify_access},
    {"llvm.getelementptr", LLVM_GETELEMENTPTR, PURE,
     "%base: " POINTERS ", %indices*: " INTEGERS ", #rawConstantIndices: i32-array, #elem_type: type,"
     " #noWrapFlags: llvm.no_wrap = none -> %result: " POINTERS,
     "{#noWrapFlags} %base[", .parse = parse_getelementptr, .print = print_getelementptr,
     .verify = verify_getelementptr, .fold = fold_getelementptr},
    {0},
};
// clang-format on
