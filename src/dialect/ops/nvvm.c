// The nvvm dialect: special registers, barriers, shuffles, the fast reciprocal, and the attributes of kernels.
#include <inttypes.h>

#include "dialect/dialects.h"
#include "dialect/llvm.h"
#include "dialect/rules.h"

const EnumDef nvvm_shuffle_kind = {"nvvm.shfl_kind", ENUM_SPACED, "bfly up down idx"};

bool check_nvvm_attrs(Context *ctx, const Op *function) {
    static const char *const limits[] = {"nvvm.maxntid", "nvvm.reqntid", "nvvm.cluster_dim"};
    if (!function->discardable) return true;
    if (function->kind != LLVM_FUNC && op_attr(function, "nvvm.kernel"))
        return op_error(ctx, function, "cannot have nvvm.kernel, which belongs on an llvm.func");
    for (int i = 0; i < COUNT_OF(limits); i++) {
        const Attr *limit = op_attr(function, limits[i]);
        if (limit && (limit->kind != ATTR_DENSE_ARRAY || !is_integer(limit->type, 32) || !limit->ints.count ||
                      limit->ints.count > 3))
            return op_error(ctx, function, "expects %s to be an array<i32> of 1 to 3 numbers, but found %s", limits[i],
                            attr_text(ctx, limit));
    }
    return true;
}

static const char range_prefix[] = "#llvm.constant_range";

// nvvm.read.ptx.sreg.tid.x range <i32, 0, 256> : i32
static void parse_register(Parser *p) {
    Context *ctx = parser_context(p);
    if (accept(p, "range")) {
        expect(p, "<");
        const Type *type = parse_type(p);
        if (type->kind != TYPE_INTEGER || !has_bits(type))
            parse_error(p, parser_op_loc(p), "expected a range of integers, found %s", type_text(ctx, type));
        expect(p, ",");
        int64_t lower = sign_extend((uint64_t)parse_int(p), type->width);
        expect(p, ",");
        int64_t upper = sign_extend((uint64_t)parse_int(p), type->width);
        expect(p, ">");
        Text text = arena_printf(parser_arena(p), "%s<%s, %" PRId64 ", %" PRId64 ">", range_prefix,
                                 type_text(ctx, type), lower, upper);
        set_attr(p, "range", intern_attr(ctx, &(Attr){ATTR_OPAQUE, .text = text}));
    }
    parse_format(p, "{attrs} : type(result)");
}

static void print_register(Printer *p, const Op *op) {
    const Attr *range = op_attr(op, "range");
    if (range) {
        print_string(p, " range ");
        print_string(p, range->text.at + strlen(range_prefix));
    }
    print_attrs(p, op, "range");
    print_format(p, op, " : type(result)");
}

static bool verify_register(Context *ctx, const Op *op) {
    const Attr *range = op_attr(op, "range");
    return !range || (range->kind == ATTR_OPAQUE && text_starts_with(range->text, range_prefix)) ||
           op_error(ctx, op, "expects its range to be an %s, but found %s", range_prefix, attr_text(ctx, range));
}

static bool verify_shuffle(Context *ctx, const Op *op) {
    const Type *value = op_value(op, "value")->type;
    if (!op_attr(op, "return_value_and_is_valid")) return check_result(ctx, op, value);
    Text pair = arena_printf(&ctx->scratch, "!llvm.struct<(%s, i1)>", type_text(ctx, value));
    return check_result(ctx, op, intern_type(ctx, &(Type){TYPE_OPAQUE, .spelling = pair}));
}

// clang-format off
#define REGISTER(name, kind)                                                 \
    {"nvvm.read.ptx.sreg." name, kind, PURE, "#range?: any -> %result: i32", \
     .parse = parse_register, .print = print_register, .verify = verify_register}

const OpDef nvvm_ops[] = {
    {"nvvm.rcp.approx.ftz.f", NVVM_RCP_APPROX, PURE, "%source: f32 -> %result: f32", "%source {attrs} : type(result)"},
    REGISTER("tid.x", NVVM_TID_X), REGISTER("tid.y", NVVM_TID_Y), REGISTER("tid.z", NVVM_TID_Z),
    REGISTER("ntid.x", NVVM_NTID_X), REGISTER("ntid.y", NVVM_NTID_Y), REGISTER("ntid.z", NVVM_NTID_Z),
    REGISTER("ctaid.x", NVVM_CTAID_X), REGISTER("ctaid.y", NVVM_CTAID_Y), REGISTER("ctaid.z", NVVM_CTAID_Z),
    REGISTER("nctaid.x", NVVM_NCTAID_X), REGISTER("nctaid.y", NVVM_NCTAID_Y), REGISTER("nctaid.z", NVVM_NCTAID_Z),
    REGISTER("laneid", NVVM_LANEID),
    {"nvvm.barrier0", NVVM_BARRIER0, CONVERGENT, "", "{attrs}"},
    {"nvvm.bar.warp.sync", NVVM_BAR_WARP_SYNC, CONVERGENT, "%members: i32", "%members {attrs} : type(members)"},
    {"nvvm.shfl.sync", NVVM_SHFL_SYNC, CONVERGENT,
     "%members: i32, %value: i32|f32, %offset: i32, %bound: i32, #kind: nvvm.shfl_kind,"
     " #return_value_and_is_valid?: unit -> %result",
     "` `#kind %members, %value, %offset, %bound {attrs} : type(value) -> type(result)", .verify = verify_shuffle},
    {0},
};
// clang-format on
