// Finding instructions for a register's worth of bytes from anywhere.
//
//   a0 b0 a1 b1        one instruction         zip1 a, b
//   a0 b0 c0 d0        a network               zip1 (zip1 a, b), (zip1 c, d), the last with lanes of twice the size
//   a3 a0 a0 b2        piece by piece          tbl for the lanes of a, and ins for that of b
//
// They are tried in that order. A network is found from the sources up, so that the builder shares its inner nodes
// between the registers of a transpose: that gives n log n instructions with no code of its own.
#include "aarch64/select/select.h"

enum { BYTES = MAX_VECTOR_BYTES, ZEROS = -1, ANYWHERE = -1 };

// From one source. A look-up takes any number of lanes, for one instruction and the load of its indices.
enum { MAX_INSERTS = 2 };

// Each byte's value is new and in a vector register; or it is 0 for an undefined byte, or ZEROS.
typedef struct {
    LirByte at[BYTES];
    unsigned done; // a bit for each byte that is in place so far
} A64Wanted;

static LirType lanes_of(int size) { return LIR_TYPE(FORM_VECTOR, int_lane(8 * size)); }

static LirValue in_register(const A64Selector *s, LirValue value) {
    return value == ZEROS ? new_constant(s, NEON_BYTES, 0) : value;
}

// Whether `*source` can supply this byte from `position`. It is 0 until a byte has decided it.
static bool supplies(LirValue *source, LirByte byte, int position) {
    if (!byte.value) return true;
    if (*source && *source != byte.value) return false;
    if (byte.value != ZEROS && byte.byte != position) return false;
    *source = byte.value;
    return true;
}

// An operand that no byte needs is 0, and the other then stands in for it.
static LirValue emit_pair(const A64Selector *s, LirInst inst, LirValue left, LirValue right) {
    if (!left) left = right;
    if (!right) right = left;
    LirValue args[2];
    args[0] = in_register(s, left);
    args[1] = in_register(s, right);
    inst.count = 2;
    inst.args = args;
    return emit(s, inst);
}

// The general register that lane 0 of this value was moved from, or 0.
static LirValue general_source(const A64Selector *s, LirByte byte) {
    if (byte.value <= 0 || byte.byte) return 0;
    const LirInst *inst = new_inst(s, byte.value);
    return inst->op == A64_TO_VECTOR ? inst->args[0] : 0;
}

// Whether these bytes are, as far as they are defined, a run that starts in one source at a multiple of `alignment`.
// The start's byte is ANYWHERE if any will do.
static bool is_run(const LirByte *bytes, int count, int alignment, LirByte *start) {
    *start = (LirByte){0, ANYWHERE};
    for (int i = 0; i < count; i++) {
        if (bytes[i].value > 0 && start->byte == ANYWHERE) {
            start->byte = bytes[i].byte - i;
            if (start->byte < 0 || start->byte & (alignment - 1)) return false;
        }
        if (!supplies(&start->value, bytes[i], start->byte + i)) return false;
    }
    return true;
}

// The size of the largest lanes that the bytes move in.
static int lane_size(const LirByte *bytes, int count) {
    for (int size = (int)min64(count, 8);; size /= 2) {
        LirByte start;
        int at = 0;
        while (at < count && is_run(bytes + at, size, size, &start)) at += size;
        if (at == count) return size;
    }
}

// One instruction

// Where byte `i` of a permutation's result comes from, among the 32 bytes of its operands.
static int permuted_byte(const LirInst *inst, int size, int i) {
    int count = BYTES / size;
    int lane = i / size;
    int odd = lane & 1;
    int second = (int)inst->high; // as in zip2
    switch (inst->op) {
    case A64_ZIP: lane = odd * count + second * count / 2 + lane / 2; break;
    case A64_UZP: lane = 2 * lane + second; break;
    case A64_TRN: lane = odd * count + lane - odd + second; break;
    case A64_REV: lane ^= (int)inst->imm / 8 / size - 1; break;
    default: return i + (int)inst->imm; // ext
    }
    return lane * size + i % size;
}

static uint8_t constant_byte(const LirInst *constant, int at) {
    return (uint8_t)((at < BYTES / 2 ? (uint64_t)constant->imm : constant->high) >> at % 8 * 8);
}

// A constant may have the same byte at the position that is wanted.
static LirByte moved_within_constant(const A64Selector *s, LirByte byte, int position) {
    if (byte.value <= 0) return byte;
    const LirInst *inst = new_inst(s, byte.value);
    bool is_constant_vector = inst->op == LIR_CONST && inst->type.form == FORM_VECTOR;
    if (is_constant_vector && constant_byte(inst, byte.byte) == constant_byte(inst, position)) byte.byte = position;
    return byte;
}

static LirValue try_permutation(const A64Selector *s, const A64Wanted *want, LirInst inst) {
    LirValue sides[2] = {0};
    int size = lane_bytes(inst.type.lane);
    for (int i = 0; i < BYTES; i++) {
        int from = permuted_byte(&inst, size, i);
        LirByte byte = want->at[i];
        if (byte.byte != from % BYTES) byte = moved_within_constant(s, byte, from % BYTES);
        if (!supplies(&sides[from / BYTES], byte, from % BYTES)) return 0;
    }
    if (inst.op != A64_REV) return emit_pair(s, inst, sides[0], sides[1]);
    return emit(s, (LirInst){A64_REV, inst.type, LIR_ARGS(sides[0]), .imm = inst.imm});
}

static LirValue try_dup(const A64Selector *s, const A64Wanted *want, int size) {
    LirByte lane = {0, ANYWHERE};
    for (int i = 0; i < BYTES; i++) {
        if (want->at[i].value == ZEROS) return 0;
        if (want->at[i].value && !lane.value) lane.byte = want->at[i].byte & -size;
        if (!supplies(&lane.value, want->at[i], lane.byte + (i & (size - 1)))) return 0;
    }
    LirValue general = general_source(s, lane);
    if (general) return emit(s, (LirInst){A64_DUP_GENERAL, lanes_of(size), LIR_ARGS(general)});
    return emit(s, (LirInst){A64_DUP, lanes_of(size), LIR_ARGS(lane.value), .imm = lane.byte / size});
}

static LirValue try_ext(const A64Selector *s, const A64Wanted *want) {
    for (int i = 0; i < BYTES; i++) {
        if (want->at[i].value <= 0) continue;
        int start = (want->at[i].byte - i) & (BYTES - 1);
        return try_permutation(s, want, (LirInst){A64_EXT, NEON_BYTES, .imm = start});
    }
    return 0;
}

static LirValue try_lanes_of_size(const A64Selector *s, const A64Wanted *want, int size) {
    static const uint16_t interleavings[] = {A64_ZIP, A64_UZP, A64_TRN};
    LirValue value = try_dup(s, want, size);
    for (int i = 0; i < COUNT_OF(interleavings) && !value; i++)
        for (uint64_t second = 0; second < 2 && !value; second++)
            value = try_permutation(s, want, (LirInst){interleavings[i], lanes_of(size), .high = second});
    for (int bits = 16 * size; bits <= 64 && !value; bits *= 2)
        value = try_permutation(s, want, (LirInst){A64_REV, lanes_of(size), .imm = bits});
    return value;
}

static LirValue try_one_instruction(const A64Selector *s, const A64Wanted *want) {
    for (int size = lane_size(want->at, BYTES); size; size /= 2) {
        LirValue value = try_lanes_of_size(s, want, size);
        if (value) return value;
    }
    return try_ext(s, want);
}

// Networks. Each splits the wanted bytes in two, finds both halves, and joins them with one instruction. It gives a
// register and where in it the bytes lie. It fails once it has read its sources more than `leaves` times.

static bool spend_leaf(LirValue source, int *leaves) {
    bool is_free = source <= 0; // undefined, or zeros
    return is_free || --*leaves >= 0;
}

// Two halves can be joined only if they lie at the same place in their registers.
static bool meet(LirByte *left, LirByte right) {
    if (left->byte == ANYWHERE) left->byte = right.byte;
    return right.byte == ANYWHERE || right.byte == left->byte;
}

// The bytes side by side, from result->byte.
static bool zip_together(const A64Selector *s, const LirByte *bytes, int count, int *leaves, LirByte *result) {
    if (is_run(bytes, count, count, result)) return spend_leaf(result->value, leaves);
    int size = lane_size(bytes, count);
    LirByte halves[2][BYTES / 2]; // the even lanes, and the odd ones
    for (int i = 0; i < count; i++) {
        int lane = i / size;
        halves[lane % 2][lane / 2 * size + i % size] = bytes[i];
    }
    LirByte odd;
    if (!zip_together(s, halves[0], count / 2, leaves, result)) return false;
    if (!zip_together(s, halves[1], count / 2, leaves, &odd) || !meet(result, odd)) return false;

    LirInst zip = {A64_ZIP, lanes_of(size), .high = result->byte >= BYTES / 2};
    result->value = emit_pair(s, zip, result->value, odd.value);
    result->byte = 2 * result->byte % BYTES;
    return true;
}

// Whether the bytes are lanes of `size` that are spread evenly over one source, from its lane start->byte.
static bool is_spread(const LirByte *bytes, int count, int size, LirByte *start) {
    int stride = BYTES / count;
    *start = (LirByte){0, ANYWHERE};
    for (int i = 0; i < count; i++) {
        if (bytes[i].value > 0 && start->byte == ANYWHERE) start->byte = bytes[i].byte / size % stride;
        int lane = i / size * stride + start->byte;
        if (!supplies(&start->value, bytes[i], lane * size + i % size)) return false;
    }
    return true;
}

// The bytes spread in that way, from the lane result->byte.
static bool unzip_together(const A64Selector *s, const LirByte *bytes, int count, int size, int *leaves,
                           LirByte *result) {
    if (is_spread(bytes, count, size, result)) return spend_leaf(result->value, leaves);
    LirByte second;
    if (!unzip_together(s, bytes, count / 2, size, leaves, result)) return false;
    if (!unzip_together(s, bytes + count / 2, count / 2, size, leaves, &second) || !meet(result, second)) return false;

    LirInst unzip = {A64_UZP, lanes_of(size), .high = result->byte & 1};
    result->value = emit_pair(s, unzip, result->value, second.value);
    result->byte /= 2;
    return true;
}

// A network that reads each source more than twice is no better than a look-up in each.
static LirValue try_network(const A64Selector *s, const A64Wanted *want, int sources) {
    int used = BYTES;
    while (!want->at[used - 1].value) used--;
    LirByte result;
    int leaves = 2 * sources;
    if (zip_together(s, want->at, (int)next_power_of_two((uint64_t)used), &leaves, &result)) {
        if (!result.byte) return result.value;
        return emit_pair(s, (LirInst){A64_EXT, NEON_BYTES, .imm = result.byte}, result.value, 0);
    }
    leaves = 2 * sources;
    return unzip_together(s, want->at, BYTES, lane_size(want->at, BYTES), &leaves, &result) ? result.value : 0;
}

// Inserts and tables

static LirValue insert_lane(const A64Selector *s, LirValue into, int at, int size, LirByte start) {
    uint64_t position = (uint64_t)(at / size);
    LirValue general = general_source(s, start);
    if (general) return emit(s, (LirInst){A64_INS_GENERAL, lanes_of(size), LIR_ARGS(into, general), .high = position});
    int lane = start.value == ZEROS ? 0 : start.byte / size;
    LirValue from = in_register(s, start.value);
    return emit(s, (LirInst){A64_INS, lanes_of(size), LIR_ARGS(into, from), .imm = lane, .high = position});
}

// Puts the bytes of `source` in place lane by lane, and counts the lanes. With no `into` it only counts.
static int insert_lanes(const A64Selector *s, const A64Wanted *want, LirValue source, int at, int size,
                        LirValue *into) {
    bool has_any = false;
    for (int i = at; i < at + size; i++) has_any |= want->at[i].value == source && !(want->done >> i & 1);
    if (!has_any) return 0;
    LirByte start;
    if (size == BYTES || !is_run(want->at + at, size, size, &start)) {
        int count = insert_lanes(s, want, source, at, size / 2, into);
        return count + insert_lanes(s, want, source, at + size / 2, size / 2, into);
    }
    if (into) *into = insert_lane(s, *into, at, size, start);
    return 1;
}

// A64Wanted that are not the source's keep what `base` has, or with no base become zeros.
static LirValue look_up(const A64Selector *s, const A64Wanted *want, LirValue source, LirValue base) {
    uint64_t words[2] = {0};
    for (int i = 0; i < BYTES; i++) {
        uint64_t index = UINT8_MAX; // past the table's end
        if (want->at[i].value == source) index = source == ZEROS ? 0 : (uint64_t)want->at[i].byte;
        words[i / 8] |= index << i % 8 * 8;
    }
    LirValue indices = new_bytes(s, words[0], words[1]);
    LirValue table = in_register(s, source);
    if (base) return emit(s, (LirInst){A64_TBX, NEON_BYTES, LIR_ARGS(base, table, indices)});
    return emit(s, (LirInst){A64_TBL, NEON_BYTES, LIR_ARGS(table, indices)});
}

static unsigned bytes_in_place(const A64Wanted *want, LirValue source) {
    unsigned in_place = 0;
    for (int i = 0; i < BYTES; i++)
        if (want->at[i].value == source && (source == ZEROS || want->at[i].byte == i)) in_place |= 1U << i;
    return in_place;
}

static bool is_general(const A64Selector *s, LirValue source) { return general_source(s, (LirByte){source}); }

// The source that has the most bytes in place. Those are then done.
static LirValue choose_base(A64Wanted *want, const LirValue *sources, int count) {
    LirValue base = 0;
    for (int n = 0; n < count; n++) {
        unsigned in_place = bytes_in_place(want, sources[n]);
        if (base && __builtin_popcount(in_place) <= __builtin_popcount(want->done)) continue;
        base = sources[n];
        want->done = in_place;
    }
    return base;
}

// Looks up the sources that have many lanes to give, and then inserts the rest. A first look-up needs no base, and
// gives the zeros for nothing.
static LirValue piece_together(const A64Selector *s, A64Wanted *want, const LirValue *sources, int count) {
    LirValue base = choose_base(want, sources, count);
    LirValue value = in_register(s, base);
    for (int n = 0; n < count; n++) {
        if (is_general(s, sources[n]) || insert_lanes(s, want, sources[n], 0, BYTES, NULL) <= MAX_INSERTS) continue;
        bool starts_afresh = !n || (base == ZEROS && value == in_register(s, base));
        value = look_up(s, want, sources[n], starts_afresh ? 0 : value);
        if (starts_afresh) want->done = bytes_in_place(want, ZEROS);
        for (int i = 0; i < BYTES; i++) want->done |= (unsigned)(want->at[i].value == sources[n]) << i;
    }
    for (int n = 0; n < count; n++) insert_lanes(s, want, sources[n], 0, BYTES, &value);
    return value;
}

// Gives how many there are.
static int list_sources(const A64Wanted *want, LirValue *sources) {
    int count = 0;
    for (int i = 0; i < BYTES; i++) {
        int n = 0;
        while (n < count && sources[n] != want->at[i].value) n++;
        if (n == count && want->at[i].value) sources[count++] = want->at[i].value;
    }
    return count;
}

static LirValue shuffle(const A64Selector *s, A64Wanted *want) {
    LirByte whole;
    if (is_run(want->at, BYTES, BYTES, &whole)) {
        LirValue value = in_register(s, whole.value);
        bool is_scalable = new_inst(s, value)->type.form == FORM_SCALABLE;
        return is_scalable ? emit(s, (LirInst){A64_MOV, NEON_BYTES, LIR_ARGS(value)}) : value;
    }
    LirValue sources[BYTES];
    int count = list_sources(want, sources);

    // What comes from a general register is best inserted straight from there.
    bool has_general = false;
    for (int n = 0; n < count; n++) has_general |= is_general(s, sources[n]);

    LirValue value = 0;
    if (count == 1 || (count == 2 && !has_general)) value = try_one_instruction(s, want);
    if (!value && count > 1 && !has_general) value = try_network(s, want, count);
    return value ? value : piece_together(s, want, sources, count);
}

// The first `count` wanted bytes, in a general register.
static LirValue move_to_general(const A64Selector *s, A64Wanted *want, int count) {
    while (!want->at[count - 1].value) count--;
    int size = (int)next_power_of_two((uint64_t)count);
    LirByte start;
    bool is_one_lane = is_run(want->at, size, size, &start) && start.value != ZEROS;
    if (!is_one_lane) start = (LirByte){shuffle(s, want), 0};
    return lane_in_general(s, start.value, start.byte, size);
}

// A constant is made in whichever file wants it.
static LirValue in_vector_file(const A64Selector *s, LirValue value) {
    LirInst inst = *new_inst(s, value);
    if (inst.op == LIR_CONST && !inst.imm && !inst.high) return ZEROS;
    if (!lir_is_int_scalar(inst.type)) return value;
    if (inst.op == LIR_CONST) return new_constant(s, lanes_of(8), (uint64_t)inst.imm);
    return emit(s, (LirInst){A64_TO_VECTOR, lanes_of(8), LIR_ARGS(value)});
}

// Only if no byte is left in an extension, as the sources would else be more.
static void undo_extensions(const A64Selector *s, A64Wanted *want) {
    A64Wanted narrow = *want;
    for (int i = 0; i < BYTES; i++) {
        if (want->at[i].value <= 0) continue;
        narrow.at[i] = before_extension(s, want->at[i]);
        if (narrow.at[i].value == want->at[i].value) return;
    }
    *want = narrow;
}

LirValue select_lanes(const A64Selector *s, const LirInst *inst, LirType type) {
    LirValue sources[BYTES];
    bool stays_general = lir_is_int_scalar(type);
    for (int n = 0; n < inst->count; n++) {
        sources[n] = mapped(s, inst->args[n]);
        stays_general &= lir_is_int_scalar(new_inst(s, sources[n])->type);
    }
    for (int n = 0; n < inst->count && !stays_general; n++) sources[n] = in_vector_file(s, sources[n]);
    A64Wanted want = {0};
    int count = lir_pick_count(s->old, inst);
    for (int i = 0; i < count; i++)
        if (inst->picks[i].source != PICK_UNDEFINED)
            want.at[i] = (LirByte){sources[inst->picks[i].source], inst->picks[i].at};
    if (stays_general) return join_bytes(s, want.at, count);
    undo_extensions(s, &want);

    if (lir_is_int_scalar(type)) return move_to_general(s, &want, count);
    return with_shifts_taken_in(s, inst, shuffle(s, &want));
}
