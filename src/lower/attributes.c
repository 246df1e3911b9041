// The attributes that generated code honours, or can do without. Any other of a dialect that we know is refused, as it
// may change what the code means, or how it is called, linked or launched:
//
//   llvm.linkage = #llvm.linkage<weak>     honoured
//   llvm.readonly                          a hint
//   llvm.byval = i64                       an error
//   shop.price = 3                         not ours to judge
#include "lower/attributes.h"

#include "dialect/data_layout.h"
#include "dialect/function.h"
#include "dialect/llvm.h"
#include "ir/op_info.h"

// Each list has a space before and after every name.

static const char judged_dialects[] =
    " affine arith arm_neon arm_sme arm_sve builtin cf dlti func gpu llvm math memref "
    "nvgpu nvvm scf ub vector ";

// Of ops, arguments and results. "llvm." is left out, as an llvm.func has under plain names what others have with it.
static const char accepted[] =
    // Honoured
    " sym_name sym_visibility function_type arg_attrs res_attrs callee var_callee_type op_bundle_sizes op_bundle_tags"
    " CConv TailCallKind linkage visibility_ section alignment passthrough target_cpu target_features no_inline"
    " always_inline emit_c_interface bareptr noalias align signext zeroext data_layout dlti.dl_spec gpu.kernel"
    " gpu.known_block_size gpu.known_cluster_size nvvm.kernel nvvm.maxntid nvvm.reqntid nvvm.maxnreg nvvm.minctasm"
    " nvvm.cluster_dim nvvm.cluster_max_blocks"
    // Promises about a value
    " allocalign allocptr dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null elementtype nocapture"
    " nofpclass nofree nonnull noundef range readnone readonly returned writable writeonly"
    // Promises about a function or a call
    " access_groups alias_scopes convergent denormal_fp_math denormal_fp_math_f32 fastmath fastmathFlags fp_contract"
    " memory_effects no_infs_fp_math no_nans_fp_math no_signed_zeros_fp_math no_unwind noalias_scopes tbaa unnamed_addr"
    " vscale_range will_return gpu.known_grid_size reqd_work_group_size arith.fastmath"
    // Advice
    " dso_local frame_pointer function_entry_count inline_hint loop_annotation optimize_none prefer_vector_width"
    " reciprocal_estimates tune_cpu uwtable_kind vec_type_hint work_group_size_hint"
    // Notes, and what means nothing on our targets
    " commandline ident name target_triple dlti.map dlti.target_system_spec gpu.container_module inreg personality"
    " workgroup_attribution func.varargs ";

// LLVM's own names, which `passthrough` hands on to it. None of these changes what the code does.
static const char accepted_passthrough[] =
    " allockind allocsize alloc-family alwaysinline approx-func-fp-math argmemonly branch-target-enforcement cold"
    " convergent denormal-fp-math denormal-fp-math-f32 disable-tail-calls fp-contract frame-pointer"
    " guarded-control-stack hot inlinehint less-precise-fpmad memory min-legal-vector-width minsize mustprogress"
    " no-builtins no-infs-fp-math no-jump-tables no-nans-fp-math no-signed-zeros-fp-math no-trapping-math nobuiltin"
    " nocallback nocreateundeforpoison noduplicate nofree noinline nomerge norecurse noredzone noreturn nosync nounwind"
    " optnone optsize prefer-vector-width probe-stack readnone readonly sign-return-address sign-return-address-key"
    " speculatable ssp sspstrong stack-protector-buffer-size target-cpu target-features tune-cpu"
    " uniform-work-group-size unsafe-fp-math uwtable vscale_range willreturn writeonly ";

static bool is_listed(const char *list, Text name) {
    for (const char *space = list; space[1]; space = strchr(space + 1, ' ')) {
        Text entry = {space + 1, (int)strcspn(space + 1, " ")};
        if (text_equal(name, entry)) return true;
    }
    return false;
}

static bool is_of_judged_dialect(Text name) {
    const char *dot = memchr(name.at, '.', (size_t)name.count);
    if (!dot) return false;
    Text dialect = {name.at, (int)(dot - name.at)};
    return is_listed(judged_dialects, dialect);
}

static Text without_llvm_prefix(Text name) {
    if (!text_starts_with(name, "llvm.")) return name;
    int length = (int)strlen("llvm.");
    return (Text){name.at + length, name.count - length};
}

static _Noreturn void refuse(Lowering *l, const Op *op, Text name) {
    op_fail(l->ctx, op,
            "cannot be compiled: %.*s is not supported, and may change what the code means or how it is called",
            TEXT_ARG(name));
}

// An entry is a name, or a list of a name and a value.
static void check_passthrough(Lowering *l, const Op *op, const Attr *entries) {
    for (int i = 0; i < entries->elements.count; i++) {
        const Attr *entry = entries->elements.at[i];
        Text name = entry->elements.count ? entry->elements.at[0]->text : entry->text;
        if (!is_listed(accepted_passthrough, name))
            refuse(l, op, arena_printf(l->arena, "\"%.*s\" in passthrough", TEXT_ARG(name)));
    }
}

// With any other, code that LLVM compiled would look for the arguments elsewhere, or expect other registers to be kept.
static bool is_convention_of_c(const Attr *convention) {
    if (convention->enumeration != &llvm_convention) return false;
    switch (convention->bits) {
    case CONVENTION_C:
    case CONVENTION_FAST:
    case CONVENTION_COLD:
    case CONVENTION_PTX_KERNEL:
    case CONVENTION_PTX_DEVICE: return true;
    default: return false;
    }
}

static void check_attr(Lowering *l, const Op *op, Text name, const Attr *value) {
    Text plain = without_llvm_prefix(name);
    if (!is_listed(accepted, plain)) refuse(l, op, name);
    if (text_is(plain, "passthrough")) check_passthrough(l, op, value);
    if (text_is(plain, "CConv") && !is_convention_of_c(value))
        op_fail(l->ctx, op, "cannot be compiled: its calling convention is not C's");
}

// MLIR's lowering copies the attributes of a function or call to the llvm op that it becomes, where they take effect.
static bool takes_effect_in_llvm(Lowering *l, const Op *op, Text name) {
    bool is_call = op->kind == FUNC_CALL || op->kind == FUNC_CALL_INDIRECT;
    if (!is_function(op) && !is_call) return false;
    const OpInfo *llvm_op = info_of_kind(l->ctx, is_call ? LLVM_CALL : LLVM_FUNC);
    return find_slot(llvm_op, SLOT_ATTR, name);
}

// Its elements are names and values in turn.
static void check_dictionary(Lowering *l, const Op *op, const Attr *dictionary) {
    bool is_the_ops_own = dictionary == op->discardable;
    for (int i = 0; i < dictionary->elements.count; i += 2) {
        Text name = dictionary->elements.at[i]->text;
        bool may_matter = is_of_judged_dialect(name) || (is_the_ops_own && takes_effect_in_llvm(l, op, name));
        if (may_matter) check_attr(l, op, name, dictionary->elements.at[i + 1]);
    }
}

void check_attributes(Lowering *l, const Op *op) {
    if (!op->discardable) return;
    check_dictionary(l, op, op->discardable);
    const char *obstacle = data_layout_obstacle(op);
    if (obstacle) op_fail(l->ctx, op, "cannot be compiled with its data layout: %s", obstacle);
}

// Each of these attributes has a dictionary for each argument, result or buffer.
static void check_attributes_of_values(Lowering *l, const Op *op) {
    static const char *const lists[] = {"arg_attrs", "res_attrs", "workgroup_attrib_attrs", "private_attrib_attrs"};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        const Attr *list = op_attr(op, lists[i]);
        if (!list) continue;
        for (int n = 0; n < list->elements.count; n++) check_dictionary(l, op, list->elements.at[n]);
    }
}

// The rows of llvm.func and llvm.call name all that LLVM has, so that they can be read and printed.
static void check_attributes_of_row(Lowering *l, const Op *op) {
    Slots slots = op->info->slots[SLOT_ATTR];
    for (int i = 0; i < slots.count; i++) {
        const Attr *value = slot_attrs(op)[i];
        bool is_bookkeeping = &slots.at[i] == op->info->segment_sizes;
        if (value && !is_bookkeeping) check_attr(l, op, slots.at[i].name, value);
    }
}

void check_calling_attributes(Lowering *l, const Op *op) {
    check_attributes_of_values(l, op);
    check_attributes(l, op);
    if (op->kind == LLVM_FUNC || op->kind == LLVM_CALL) check_attributes_of_row(l, op);
}
