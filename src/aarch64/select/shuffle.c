// Finding instructions for a register's worth of bytes from anywhere.
//
// One instruction is tried first. Then a network of zips or of unzips, found from the sources up, so that the builder
// shares its inner nodes between the registers of a transpose: that gives n log n instructions with no code of its own.
// The rest is done by inserts and by table look-ups, on one register at a time.
#include "aarch64/select/select.h"

enum { BYTES = MAX_VECTOR_BYTES, ZEROS = -1, ANYWHERE = -1, MAX_INSERTS = 2 };

// Each byte's value is new and in a vector register; or it is 0 for an undefined byte, or ZEROS.
typedef struct {
    LirByte at[BYTES];
    unsigned done; // a bit for each byte that is in place so far
} Bytes;

static LirType lanes_of(int size) { return LIR_TYPE(FORM_VECTOR, int_lane(8 * size)); }

static LirValue in_register(const Selector *s, LirValue value) {
    return value == ZEROS ? new_constant(s, lanes_of(1), 0) : value;
}

// Whether `*source` can supply this byte from `position`. It is 0 until a byte has decided it.
static bool supplies(LirValue *source, LirByte byte, int position) {
    if (!byte.value) return true;
    if ((*source && *source != byte.value) || (byte.value != ZEROS && byte.byte != position)) return false;
    *source = byte.value;
    return true;
}

static LirValue emit_pair(const Selector *s, LirInst inst, LirValue left, LirValue right) {
    LirValue args[2] = {in_register(s, left ? left : right)};
    args[1] = in_register(s, right ? right : left);
    inst.count = 2;
    inst.args = args;
    return emit(s, inst);
}

// The general register that lane 0 of this value was moved from, or 0.
static LirValue general_source(const Selector *s, LirByte byte) {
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
    for (int size = count > 8 ? 8 : count;; size /= 2) {
        LirByte start;
        int at = 0;
        while (at < count && is_run(bytes + at, size, size, &start)) at += size;
        if (at == count) return size;
    }
}

// One instruction

// Where byte `i` of a permutation's result comes from, among the 32 bytes of its operands.
static int permuted_byte(const LirInst *inst, int size, int i) {
    int lane = i / size, odd = lane & 1, second = (int)inst->high, count = BYTES / size;
    switch (inst->op) {
    case A64_ZIP: lane = odd * count + second * count / 2 + lane / 2; break;
    case A64_UZP: lane = 2 * lane + second; break;
    case A64_TRN: lane = odd * count + lane - odd + second; break;
    case A64_REV: lane ^= (int)inst->imm / 8 / size - 1; break;
    default: return i + (int)inst->imm;
    }
    return lane * size + i % size;
}

static LirValue try_permutation(const Selector *s, const Bytes *want, LirInst inst) {
    LirValue sides[2] = {0};
    for (int i = 0, size = lane_bits(inst.type.lane) / 8; i < BYTES; i++) {
        int from = permuted_byte(&inst, size, i);
        if (!supplies(&sides[from / BYTES], want->at[i], from % BYTES)) return 0;
    }
    if (inst.op != A64_REV) return emit_pair(s, inst, sides[0], sides[1]);
    return emit(s, (LirInst){A64_REV, inst.type, LIR_ARGS(sides[0]), .imm = inst.imm});
}

static LirValue try_dup(const Selector *s, const Bytes *want, int size) {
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

static LirValue try_ext(const Selector *s, const Bytes *want) {
    for (int i = 0; i < BYTES; i++) {
        if (want->at[i].value <= 0) continue;
        int start = (want->at[i].byte - i) & (BYTES - 1);
        return try_permutation(s, want, (LirInst){A64_EXT, lanes_of(1), .imm = start});
    }
    return 0;
}

static LirValue try_one_instruction(const Selector *s, const Bytes *want) {
    LirValue value = 0;
    for (int size = lane_size(want->at, BYTES); size && !value; size /= 2) {
        value = try_dup(s, want, size);
        for (int op = A64_ZIP; op <= A64_TRN && !value; op++)
            for (uint64_t second = 0; second < 2 && !value; second++)
                value = try_permutation(s, want, (LirInst){(uint16_t)op, lanes_of(size), .high = second});
        for (int bits = 16 * size; bits <= 64 && !value; bits *= 2)
            value = try_permutation(s, want, (LirInst){A64_REV, lanes_of(size), .imm = bits});
    }
    return value ? value : try_ext(s, want);
}

// Networks. Each gives a register and where in it the bytes lie, or fails once it has spent its `leaves`.

static bool meet(LirByte *left, LirByte right) {
    if (left->byte == ANYWHERE) left->byte = right.byte;
    return right.byte == ANYWHERE || right.byte == left->byte;
}

// The bytes side by side, from result->byte.
static bool zip_together(const Selector *s, const LirByte *bytes, int count, int *leaves, LirByte *result) {
    if (is_run(bytes, count, count, result)) return result->value <= 0 || --*leaves >= 0;
    int size = lane_size(bytes, count);
    LirByte halves[2][BYTES / 2], odd;
    for (int i = 0; i < count; i++) halves[i / size & 1][i / size / 2 * size + i % size] = bytes[i];
    if (!zip_together(s, halves[0], count / 2, leaves, result) ||
        !zip_together(s, halves[1], count / 2, leaves, &odd) || !meet(result, odd))
        return false;
    LirInst zip = {A64_ZIP, lanes_of(size), .high = result->byte >= BYTES / 2};
    result->value = emit_pair(s, zip, result->value, odd.value);
    result->byte = 2 * result->byte % BYTES;
    return true;
}

// The bytes as lanes of `size` that are spread evenly over a register, from its lane result->byte.
static bool unzip_together(const Selector *s, const LirByte *bytes, int count, int size, int *leaves, LirByte *result) {
    int stride = BYTES / count, i = 0;
    *result = (LirByte){0, ANYWHERE};
    for (; i < count; i++) {
        if (bytes[i].value > 0 && result->byte == ANYWHERE) result->byte = bytes[i].byte / size % stride;
        if (!supplies(&result->value, bytes[i], (i / size * stride + result->byte) * size + i % size)) break;
    }
    if (i == count) return result->value <= 0 || --*leaves >= 0;
    LirByte second;
    if (!unzip_together(s, bytes, count / 2, size, leaves, result) ||
        !unzip_together(s, bytes + count / 2, count / 2, size, leaves, &second) || !meet(result, second))
        return false;
    LirInst unzip = {A64_UZP, lanes_of(size), .high = result->byte & 1};
    result->value = emit_pair(s, unzip, result->value, second.value);
    result->byte /= 2;
    return true;
}

static LirValue try_network(const Selector *s, const Bytes *want, int sources) {
    int used = BYTES, leaves = 2 * sources;
    while (!want->at[used - 1].value) used--;
    LirByte result;
    if (zip_together(s, want->at, (int)next_power_of_two((uint64_t)used), &leaves, &result))
        return result.byte ? emit_pair(s, (LirInst){A64_EXT, lanes_of(1), .imm = result.byte}, result.value, 0)
                           : result.value;
    leaves = 2 * sources;
    return unzip_together(s, want->at, BYTES, lane_size(want->at, BYTES), &leaves, &result) ? result.value : 0;
}

// Inserts and tables

// Puts the bytes of `source` in place lane by lane, and counts the lanes. With no `into` it only counts.
static int insert_lanes(const Selector *s, const Bytes *want, LirValue source, int at, int size, LirValue *into) {
    bool has_any = false;
    for (int i = at; i < at + size; i++) has_any |= want->at[i].value == source && !(want->done >> i & 1);
    LirByte start;
    if (!has_any) return 0;
    if (size == BYTES || !is_run(want->at + at, size, size, &start)) {
        int count = insert_lanes(s, want, source, at, size / 2, into);
        return count + insert_lanes(s, want, source, at + size / 2, size / 2, into);
    }
    if (!into) return 1;
    LirValue general = general_source(s, start), from = general ? general : in_register(s, source);
    LirInst insert = {general ? A64_INS_GENERAL : A64_INS, lanes_of(size), LIR_ARGS(*into, from)};
    insert.imm = general || source == ZEROS ? 0 : start.byte / size;
    insert.high = (uint64_t)(at / size);
    *into = emit(s, insert);
    return 1;
}

// Bytes that are not the source's keep what `base` has, or with no base become zeros.
static LirValue look_up(const Selector *s, const Bytes *want, LirValue source, LirValue base) {
    uint64_t words[2] = {0};
    for (int i = 0; i < BYTES; i++) {
        uint64_t index = want->at[i].value != source ? UINT8_MAX : source == ZEROS ? 0 : (uint64_t)want->at[i].byte;
        words[i / 8] |= index << i % 8 * 8;
    }
    LirValue indices =
        lir_emit(&s->rebuild->builder, (LirInst){LIR_CONST, lanes_of(1), .imm = (int64_t)words[0], .high = words[1]});
    LirValue table = in_register(s, source);
    return emit(s, base ? (LirInst){A64_TBX, lanes_of(1), LIR_ARGS(base, table, indices)}
                        : (LirInst){A64_TBL, lanes_of(1), LIR_ARGS(table, indices)});
}

static unsigned bytes_in_place(const Bytes *want, LirValue source) {
    unsigned in_place = 0;
    for (int i = 0; i < BYTES; i++)
        if (want->at[i].value == source && (source == ZEROS || want->at[i].byte == i)) in_place |= 1U << i;
    return in_place;
}

static bool is_general(const Selector *s, LirValue source) { return general_source(s, (LirByte){source}); }

// Starts from the source that has the most bytes in place, or from zeros, which a first look-up gives for nothing.
static LirValue piece_together(const Selector *s, Bytes *want, const LirValue *sources, int count) {
    LirValue base = 0;
    for (int n = 0; n < count; n++) {
        unsigned in_place = bytes_in_place(want, sources[n]);
        if (base && __builtin_popcount(in_place) <= __builtin_popcount(want->done)) continue;
        base = sources[n];
        want->done = in_place;
    }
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

static LirValue shuffle(const Selector *s, Bytes *want) {
    LirByte whole;
    if (is_run(want->at, BYTES, BYTES, &whole)) {
        LirValue value = in_register(s, whole.value);
        bool is_scalable = new_inst(s, value)->type.form == FORM_SCALABLE;
        return is_scalable ? emit(s, (LirInst){A64_MOV, lanes_of(1), LIR_ARGS(value)}) : value;
    }
    LirValue sources[BYTES];
    int count = 0;
    bool has_general = false;
    for (int i = 0; i < BYTES; i++) {
        int n = 0;
        while (n < count && sources[n] != want->at[i].value) n++;
        if (n < count || !want->at[i].value) continue;
        sources[count++] = want->at[i].value;
        has_general |= is_general(s, want->at[i].value);
    }
    LirValue value = count == 1 || (count == 2 && !has_general) ? try_one_instruction(s, want) : 0;
    if (!value && !has_general && count > 1) value = try_network(s, want, count);
    return value ? value : piece_together(s, want, sources, count);
}

// A constant is made in whichever file wants it.
static LirValue in_vector_file(const Selector *s, LirValue value) {
    LirInst inst = *new_inst(s, value);
    if (inst.op == LIR_CONST && !inst.imm && !inst.high) return ZEROS;
    if (!lir_is_int_scalar(inst.type)) return value;
    if (inst.op == LIR_CONST) return new_constant(s, lanes_of(8), (uint64_t)inst.imm);
    return emit(s, (LirInst){A64_TO_VECTOR, lanes_of(8), LIR_ARGS(value)});
}

LirValue select_lanes(const Selector *s, const LirInst *inst, LirType type) {
    LirValue sources[BYTES];
    bool stays_general = lir_is_int_scalar(type);
    for (int n = 0; n < inst->count; n++) {
        sources[n] = mapped(s, inst->args[n]);
        stays_general &= lir_is_int_scalar(new_inst(s, sources[n])->type);
    }
    for (int n = 0; n < inst->count && !stays_general; n++) sources[n] = in_vector_file(s, sources[n]);
    Bytes want = {0};
    int count = lir_pick_count(s->old, inst);
    for (int i = 0; i < count; i++)
        if (inst->picks[i].source != PICK_UNDEFINED)
            want.at[i] = (LirByte){sources[inst->picks[i].source], inst->picks[i].at};
    if (stays_general) return join_bytes(s, want.at, count);
    if (!lir_is_int_scalar(type)) return shuffle(s, &want);

    while (!want.at[count - 1].value) count--;
    int size = (int)next_power_of_two((uint64_t)count);
    LirByte start;
    if (!is_run(want.at, size, size, &start) || start.value == ZEROS) start = (LirByte){shuffle(s, &want), 0};
    return lane_in_general(s, start.value, start.byte, size);
}
