// Holds the inline math functions against libm's on doubles, and prints each that breaks the manual's promises.
//
//   bounds [BATCHES [FUNCTION]]     f32 gets that many batches of 256 operands; the default is 256
//
// It prints the worst errors too, on standard error. functions.h comes from kernels.py.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 256, BATCHES_FOR_ALL_HALVES = 65536 / LENGTH };
enum { F32, F16, BF16, FORMATS };
enum { FIXED, SCALABLE, SCALAR, SHAPES };

typedef void Kernel(const void *xs, const void *ys, void *results);

static const struct {
    const char *name;
    int precision, least_exponent, largest_exponent;
} formats[] = {{"f32", 24, -126, 127}, {"f16", 11, -14, 15}, {"bf16", 8, -126, 127}};

typedef struct {
    const char *name;
    double (*truth)(double x, double y);
    double ulps;
    bool may_flush, stays_within_one;
    Kernel *kernels[FORMATS][SHAPES];
} Function;

// Every function takes two operands here, and most ignore the second.
#define powf(x) pow(x, y)
#define atan2(x) (atan2)(x, y)
#define rsqrt(x) (1 / sqrt(x))
#define EACH_SHAPE(kernel) kernel##_fixed, kernel##_scalable, kernel##_scalar
#define FUNCTION(name, ...)                                                         \
    Kernel EACH_SHAPE(name##_f32), EACH_SHAPE(name##_f16), EACH_SHAPE(name##_bf16); \
    static double true_##name(double x, double y) { return name(x); }
#include "functions.h"
#undef FUNCTION

#define FUNCTION(name, ...) \
    {#name, true_##name, __VA_ARGS__, {{EACH_SHAPE(name##_f32)}, {EACH_SHAPE(name##_f16)}, {EACH_SHAPE(name##_bf16)}}},
static const Function functions[] = {
#include "functions.h"
};

typedef union {
    float singles[LENGTH];
    uint32_t words[LENGTH];
    __fp16 halves[LENGTH];
    uint16_t shorts[LENGTH];
} Batch;

static float from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double get(const Batch *batch, int format, int i) {
    if (format == BF16) return from_bits((uint32_t)batch->shorts[i] << 16);
    return format == F16 ? batch->halves[i] : batch->singles[i];
}

static void put(Batch *batch, int format, int i, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (format == F32) batch->singles[i] = value;
    if (format == F16) batch->halves[i] = value;
    if (format == BF16) batch->shorts[i] = (uint16_t)(bits >> 16);
}

static uint32_t random_bits(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

static double random_within(double limit) { return limit * (int32_t)random_bits() * 0x1p-31; }

// Where a formula changes its way, a result overflows, or an angle is nearest to a multiple of pi / 2.
static const float corners[] = {
    0,
    1,
    2,
    3,
    0.5F,
    INFINITY,
    NAN,
    0x1p-149F, // the first eight are paired with each other
    0x1p-126F,
    0x1.fffffcp-127F,
    0x1.fffffep127F,
    0x1.fffffep-1F,
    0x1.000002p0F,
    4,
    10,
    28,
    86.6F,
    87.4F,
    88.5F,
    0x1.62e42ep6F,
    0x1.62e43p6F,
    89,
    89.41F,
    89.42F,
    125,
    126,
    127,
    0x1.fffffep6F,
    128,
    149,
    1024,
    65504,
    0x1p20F,
    0x1.fffffep19F,
    0x1p24F,
    0x1p32F,
    0x1p64F,
    0x1p127F,
    0x1.921fb6p0F,
    0x1.921fb6p1F,
    0x1.2d97c8p2F,
    0x1.f9cbe2p7F,
    0x1.f37c8ap95F,
    0x1.47d0fep34F,
    0x1.9a48dep15F,
};
enum { PAIRED_CORNERS = 8, CORNERS = sizeof corners / sizeof *corners };

static float corner(int number) { return number % 2 ? -corners[number / 2 % CORNERS] : corners[number / 2 % CORNERS]; }

// Even steps through all bit patterns spend most on the tiny and the huge. So f32 also gets everyday numbers.
static void draw_first(Batch *xs, int format, long batch, long batches, int i) {
    uint64_t number = (uint64_t)i * (uint64_t)batches + (uint64_t)batch, total = (uint64_t)batches * LENGTH;
    static const double limits[] = {1, 4, 100, 0x1p20};
    if (format != F32)
        xs->shorts[i] = (uint16_t)number;
    else if (batch % 2)
        xs->singles[i] = (float)random_within(limits[batch / 2 % 4]);
    else
        xs->words[i] = (uint32_t)((number << 32) / total + random_bits() % ((1ULL << 32) / total));
}

// Mostly an exponent that leaves x^y in range.
static float draw_second(double x, int i) {
    if (i % 4 == 0) return from_bits(random_bits());
    if (i % 4 == 1) return (float)rint(random_within(8));
    return (float)(random_within(135) / log2(fabs(x)));
}

// Batch -1 has the corners, and batch -2 their pairs.
static void draw(Batch *xs, Batch *ys, int format, long batch, long batches, bool is_binary) {
    for (int i = 0; i < LENGTH; i++) {
        if (batch < 0) {
            put(xs, format, i, corner(batch == -1 ? i : i % (2 * PAIRED_CORNERS)));
            put(ys, format, i, corner(i / (2 * PAIRED_CORNERS)));
            continue;
        }
        draw_first(xs, format, batch, batches, i);
        if (is_binary) put(ys, format, i, draw_second(get(xs, format, i), i));
    }
}

// An infinity counts as the power of two that would follow the largest number.
static double error_in_ulps(int format, double got, double want) {
    if (isnan(got) || isnan(want)) return isnan(got) && isnan(want) ? 0 : INFINITY;
    if (signbit(got) != signbit(want)) return INFINITY;
    if (want == 0 || isinf(want)) return got == want ? 0 : INFINITY;
    double overflow = ldexp(1, formats[format].largest_exponent + 1);
    got = fmin(fabs(got), overflow);
    want = fmin(fabs(want), overflow);
    int exponent = ilogb(want) < formats[format].least_exponent ? formats[format].least_exponent : ilogb(want);
    return ldexp(fabs(got - want), formats[format].precision - 1 - exponent);
}

static bool is_named(const Function *f, const char *name) { return !strcmp(f->name, name); }

static bool must_be_exact(const Function *f, double x, double want) {
    if (is_named(f, "exp2")) return x == rint(x) && fabs(x) < 15;
    if (is_named(f, "log2")) return want == rint(want);
    return x == 0 && want == 1 && !is_named(f, "erfc");
}

// The error as the manual counts it.
static double judged(const Function *f, int format, double x, double y, double got) {
    double want = f->truth(x, y);
    if (f->stays_within_one && fabs(got) > 1) return INFINITY;
    if (f->may_flush && got == 0 && fabs(want) < 0x1p-125) return signbit(got) == signbit(want) ? 0 : INFINITY;
    double error = error_in_ulps(format, got, want);
    if (error > 0 && must_be_exact(f, x, want)) return INFINITY;
    return is_named(f, "powf") && format == F32 && isfinite(y) ? error - fabs(y) : error;
}

static void check(const Function *f, int format, long batches) {
    static Batch xs, ys, results;
    double worst = 0, worst_x = 0, worst_y = 0;
    for (long batch = -2; batch < batches; batch++) {
        draw(&xs, &ys, format, batch, batches, is_named(f, "powf") || is_named(f, "atan2"));
        // All shapes come from one formula. So the corners go through each, and the other batches take turns.
        for (int shape = 0; shape < SHAPES; shape++) {
            if (batch >= 0 && batch % SHAPES != shape) continue;
            f->kernels[format][shape](&xs, &ys, &results);
            for (int i = 0; i < LENGTH; i++) {
                double x = get(&xs, format, i), y = get(&ys, format, i);
                double error = judged(f, format, x, y, get(&results, format, i));
                if (error > worst) worst = error, worst_x = x, worst_y = y;
            }
        }
    }
    bool holds = worst <= (format == F32 ? f->ulps : 1);
    fprintf(holds ? stderr : stdout, "%s of %s: %.2f ulps at %a, %a\n", f->name, formats[format].name, worst, worst_x,
            worst_y);
}

int main(int argc, char **argv) {
    int checked = 0;
    for (const Function *f = functions; f < functions + sizeof functions / sizeof *f; f++) {
        if (argc > 2 && !is_named(f, argv[2])) continue;
        check(f, F32, argc > 1 ? atol(argv[1]) : BATCHES_FOR_ALL_HALVES);
        check(f, F16, BATCHES_FOR_ALL_HALVES);
        check(f, BF16, BATCHES_FOR_ALL_HALVES);
        checked++;
    }
    printf("checked %d functions\n", checked);
}
