#include "blocks.h"

void check_kernel(void) {
    long rows = extent(7, 1, 9), columns = extent(20, 1, 23), depth = 32 * extent(8, 1, 3), end = 4 * depth;
    long row_panels = (rows + 3) / 4, column_panels = (columns + 7) / 8;
    Buffer *a = INPUT(S8, row_panels, end + 32), *w = INPUT(U8, column_panels, end + 96),
           *out = OUTPUT(F32, rows, columns);
    double least = given_f32_argument(-0.75), most = given_f32_argument(1.25);
    FOR (m, 4 * row_panels) {
        PUT(draw(S8), S32, a, m / 4, end + m % 4 * 4);
        PUT(draw(SCALE), F32, a, m / 4, end + 16 + m % 4 * 4);
    }
    FOR (n, 8 * column_panels) {
        PUT(draw(S8) * 16, S32, w, n / 8, end + n % 8 * 4);
        PUT(draw(SCALE) * 4, F32, w, n / 8, end + 32 + n % 8 * 4);
        PUT(draw(F32), F32, w, n / 8, end + 64 + n % 8 * 4);
    }
    call_kernel();
    FOR (m, rows)
        FOR (n, columns) {
            double dot = FIELD(S32, a, m / 4, end + m % 4 * 4) * FIELD(S32, w, n / 8, end + n % 8 * 4);
            FOR (k, depth)
                dot += AT(a, m / 4, k / 8 * 32 + m % 4 * 8 + k % 8) * 16 *
                       signed_nibble(AT(w, n / 8, k / 32 * 128 + k % 16 / 8 * 64 + n % 8 * 8 + k % 8), k % 32 / 16);
            Sum sum = {0};
            add_term(&sum,
                     dot * FIELD(F32, a, m / 4, end + 16 + m % 4 * 4) * FIELD(F32, w, n / 8, end + 32 + n % 8 * 4));
            add_term(&sum, FIELD(F32, w, n / 8, end + 64 + n % 8 * 4));
            EXPECT(fmin(fmax(sum.value, least), most), f32_bound(3, sum.magnitude), out, m, n);
        }
}
