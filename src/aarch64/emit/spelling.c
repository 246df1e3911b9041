// Writing one instruction, by the language of directives that instructions.h explains.
#include "aarch64/emit/output.h"

// Registers

static char size_letter(int bytes) { return "bhwd"[log2_floor((uint64_t)bytes)]; }

// x3, q0, p1
static void put_name(Buffer *out, char file, ValuePlace place) {
    if (place == STACK_POINTER) {
        put_string(out, "sp");
        return;
    }
    put_char(out, file);
    put_int(out, number_of_place(place));
}

// v0.4s, for so many bits
static void put_lanes(Buffer *out, ValuePlace place, LirLane lane, int bits) {
    put_name(out, 'v', place);
    put_char(out, '.');
    put_int(out, bits / lane_bits(lane));
    put_char(out, lane_letter(lane));
}

// z0.s
static void put_uncounted_lanes(Buffer *out, char file, ValuePlace place, LirLane lane) {
    put_name(out, file, place);
    put_char(out, '.');
    put_char(out, lane_letter(lane));
}

static char general_file(int bits) { return bits == 64 ? 'x' : 'w'; }

static char scalar_file(LirLane lane) {
    if (lane_is_float(lane)) return lane_letter(lane);
    return general_file(lane_bits(lane));
}

static void put_register(Buffer *out, ValuePlace place, LirForm form, LirLane lane) {
    switch (form) {
    case FORM_VECTOR: put_lanes(out, place, lane, 128); break;
    case FORM_SCALABLE: put_uncounted_lanes(out, 'z', place, lane); break;
    case FORM_PREDICATE: put_uncounted_lanes(out, 'p', place, lane); break;
    default: put_name(out, scalar_file(lane), place);
    }
}

// v0.s[1]
static void put_element(Buffer *out, const A64Inst *inst, ValuePlace place, LirLane lane) {
    put_uncounted_lanes(out, inst->type.form == FORM_SCALABLE ? 'z' : 'v', place, lane);
    put_char(out, '[');
    put_int(out, inst->imm);
    put_char(out, ']');
}

// The letter of a register that is as large as what an access moves.
static char file_of_access(const A64Inst *inst, ValuePlace place) {
    if (inst->type.form == FORM_SCALABLE) return 'z';
    if (inst->type.form == FORM_PREDICATE) return 'p';
    if (class_of_place(place) == CLASS_GENERAL) return general_file(8 * inst->access.size);
    return "bhsdq"[log2_floor(inst->access.size)];
}

// The lanes that the assembler wants for an instruction that does not care about them.
static LirLane lane_for_logic(LirType type) {
    if (type.form == FORM_SCALAR) return type.lane;
    return type.form == FORM_SCALABLE ? LANE_I64 : LANE_I8;
}

// Gives whether `view` names a view, rather than being the text that follows a plain register.
static bool put_view(Buffer *out, const A64Inst *inst, ValuePlace place, char view) {
    LirType type = inst->type;
    int half_or_all = inst->high ? 128 : 64;
    switch (view) {
    case 'F': put_register(out, place, type.form, inst->from); break;
    case 'H': put_lanes(out, place, inst->from, half_or_all); break;
    case 'N': put_lanes(out, place, type.lane, half_or_all); break;
    case 'E': put_element(out, inst, place, type.lane); break;
    case 'L': put_element(out, inst, place, inst->from); break;
    case 'B': put_register(out, place, type.form, lane_for_logic(type)); break;
    case 'S': put_name(out, lane_letter(type.lane), place); break;
    case 'G': put_name(out, general_file(lane_bits(type.lane)), place); break;
    case 'C': put_name(out, scalar_file(inst->from), place); break;
    case 'X': put_name(out, 'x', place); break;
    case 'M': put_name(out, file_of_access(inst, place), place); break;
    case 'Z': put_uncounted_lanes(out, 'z', place, type.lane); break;
    case 'R': put_int(out, number_of_place(place)); break;
    default: put_register(out, place, type.form, type.lane); return false;
    }
    return true;
}

// Other operands

// [x0], [x0, #16], [x0, #1, mul vl] or [x0, x1, lsl #2]. A stored value comes before these operands, and a predicate
// after.
static void put_address(Buffer *out, const A64Inst *inst) {
    int traits = a64_traits(inst->op);
    int base = traits & LIR_WRITES ? 1 : 0;
    int end = traits & GOVERNED ? inst->count - 1 : inst->count;
    bool has_index = base + 1 < end;

    put_char(out, '[');
    put_name(out, 'x', inst->operands[base]);
    if (has_index) {
        put_string(out, ", ");
        put_name(out, 'x', inst->operands[base + 1]);
    }
    if (inst->imm) {
        put_string(out, has_index ? ", lsl #" : ", #");
        put_int(out, inst->imm);
    }
    if (inst->access.scaled_offset) put_format(out, ", #%d, mul vl", inst->access.scaled_offset);
    put_char(out, ']');
}

// Indices of 32 bits are extended, and all count elements of the access's size.
static void put_index_scaling(Buffer *out, const A64Inst *inst) {
    int shift = log2_floor(inst->access.size);
    bool is_narrow = lane_bits(inst->type.lane) == 32;
    if (is_narrow) put_string(out, ", sxtw");
    if (shift) put_format(out, "%s #%d", is_narrow ? "" : ", lsl", shift);
}

static const A64Addressing *addressing_of(const A64Platform *platform, const A64Inst *inst) {
    bool is_indirect = inst->symbol && is_reached_through_table(platform, inst->symbol);
    return is_indirect ? &platform->through_table : &platform->direct;
}

static void put_relocation(const A64Output *output, const A64Inst *inst, A64Around relocation) {
    put_string(output->out, relocation.before);
    if (inst->symbol)
        put_symbol_operand(output, inst->symbol);
    else
        put_literal_label(output, (int)inst->imm);
    put_string(output->out, relocation.after);
}

// Seven decimals are exact, as 1/128 is 0.0078125.
static void put_128ths(Buffer *out, int64_t count) {
    if (count < 0) put_char(out, '-');
    int size = (int)max64(count, -count);
    put_format(out, "%d.%07d", size / 128, size % 128 * 78125);
}

static const char *condition_name(uint64_t high) {
    static const char names[][3] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc",
                                    "hi", "ls", "ge", "lt", "gt", "le", "uo"};
    return names[zero_extend(high, CONDITION_BITS)];
}

// The letter of a view is that of the register's name.
static void put_assembly_line(const A64Output *output, const A64Inst *inst) {
    for (const LirAsmPiece *piece = inst->line; piece->kind != ASM_END_OF_LINE; piece++) {
        switch (piece->kind) {
        case ASM_RESULT: put_name(output->out, piece->view, inst->to); break;
        case ASM_OPERAND: put_name(output->out, piece->view, inst->operands[piece->operand]); break;
        case ASM_UNIQUE: put_format(output->out, "%d_%d", output->function_number, (int)inst->imm); break;
        default: put_text(output->out, piece->text);
        }
    }
}

// Directives

// One that names no register.
static void put_plain_directive(const A64Output *output, const A64Inst *inst, char directive) {
    Buffer *out = output->out;
    switch (directive) {
    case 'i': put_int(out, inst->imm); break;
    case 'j': put_uint(out, inst->high); break;
    case 'h': put_uint(out, inst->high + 1); break;
    case '2': put_string(out, inst->high ? "2" : ""); break;
    case 'l': put_string(out, inst->high ? "hi" : "lo"); break;
    case 'o':
        if (inst->high) put_format(out, ", lsl #%d", (int)inst->high);
        break;
    case 'g': put_128ths(out, inst->imm); break;

    case 'k': put_string(out, condition_name(inst->high)); break;
    case 'n': put_uint(out, inst->high >> CONDITION_BITS); break;
    case 'e': put_string(out, inst->high == EQ ? "z" : "nz"); break;
    case 'L': put_label(output, inst->label); break;
    case 'y': put_callee(output, inst->symbol); break;
    case 'p': put_relocation(output, inst, addressing_of(output->platform, inst)->page); break;
    case 'q': put_relocation(output, inst, addressing_of(output->platform, inst)->offset); break;

    case 't': put_char(out, lane_letter(inst->type.lane)); break;
    case 'f': put_char(out, size_letter(lane_bits(inst->from) / 8)); break;
    case 'w': put_char(out, size_letter(inst->access.size)); break;
    case 's':
        if (lir_is_int_scalar(inst->type) && inst->access.size < 4) put_char(out, size_letter(inst->access.size));
        break;
    case 'm': put_address(out, inst); break;
    case 'x': put_index_scaling(out, inst); break;
    case 'U': put_assembly_line(output, inst); break;
    case '0': put_string(out, inst->type.lane == LANE_I64 ? "xzr" : "wzr"); break;
    default: UNREACHABLE();
    }
}

static void put_merging_predicate(Buffer *out, const A64Inst *inst) {
    if (!(a64_traits(inst->op) & MERGES) || inst->type.form != FORM_SCALABLE) return;
    put_string(out, ", ");
    put_name(out, 'p', inst->operands[inst->count - 1]);
    put_string(out, "/m");
}

// Gives the text after the directive.
static const char *put_directive(const A64Output *output, const A64Inst *inst, const char *text) {
    Buffer *out = output->out;
    char directive = *text++;
    switch (directive) {
    case 'a':
    case 'b':
    case 'c': return text + put_view(out, inst, inst->operands[directive - 'a'], *text);
    case 'z': return text + put_view(out, inst, inst->operands[inst->count - 1], *text);
    case 'd':
        text += put_view(out, inst, inst->to, *text);
        put_merging_predicate(out, inst);
        return text;
    default: put_plain_directive(output, inst, directive); return text;
    }
}

void put_instruction(const A64Output *output, const A64Inst *inst) {
    Buffer *out = output->out;
    if (inst->op != A64_LABEL) put_char(out, '\t');
    for (const char *text = a64_row(inst->op)->text; *text;) {
        char c = *text++;
        if (c == '%')
            text = put_directive(output, inst, text);
        else
            put_char(out, c);
    }
    put_char(out, '\n');
}
