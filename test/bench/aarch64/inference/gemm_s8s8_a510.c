#include "blocks.h"

void check_kernel(void) {
    long depth = 32 * extent(16, 1, 4), end = 4 * depth;
    Buffer *a = INPUT(S8, 4, end + 32), *w = INPUT(S8, end + 48), *out = OUTPUT(F32, 16, 4);
    double least = given_f32_argument(-0.75), most = given_f32_argument(1.25);
    FOR (m, 16) {
        PUT(draw(S8), S32, a, m / 4, end + m % 4 * 4);
        PUT(draw(SCALE), F32, a, m / 4, end + 16 + m % 4 * 4);
    }
    FOR (n, 4) {
        PUT(draw(S8) * 16, S32, w, end + 4 * n);
        PUT(draw(SCALE) * 4, F32, w, end + 16 + 4 * n);
        PUT(draw(F32), F32, w, end + 32 + 4 * n);
    }
    call_kernel();
    FOR (m, 16)
        FOR (n, 4) {
            double dot = FIELD(S32, a, m / 4, end + m % 4 * 4) * FIELD(S32, w, end + 4 * n);
            FOR (k, depth) dot += AT(a, m / 4, k / 8 * 32 + m % 4 * 8 + k % 8) * AT(w, k / 8 * 32 + 8 * n + k % 8);
            Sum sum = {0};
            add_term(&sum, dot * FIELD(F32, a, m / 4, end + 16 + m % 4 * 4) * FIELD(F32, w, end + 16 + 4 * n));
            add_term(&sum, FIELD(F32, w, end + 32 + 4 * n));
            EXPECT(fmin(fmax(sum.value, least), most), f32_bound(3, sum.magnitude), out, m, n);
        }
}
