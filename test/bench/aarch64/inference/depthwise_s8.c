#include "../harness.h"

void check_kernel(void) {
    long width = extent(16, 0, 7), channels = 16 * extent(2, 1, 3);
    Buffer *x = INPUT(S8, 3, width + 2, channels), *w = INPUT(S8, 3, 3, channels), *bias = INPUT(S32, channels);
    Buffer *multiplier = INPUT(S32, channels), *y = OUTPUT(S8, width, channels);
    long shift = i32_argument(6, 10), zero_point = i32_argument(-40, 40);
    FOR (c, channels) PUT(0x1p30 + floor(draw(U32) / 4), S32, multiplier, c);
    call_kernel();
    FOR (at, width)
        FOR (c, channels) {
            long sum = AT(bias, c);
            FOR (row, 3)
                FOR (tap, 3) sum += AT(x, row, at + tap, c) * AT(w, row, tap, c);
            long high = (sum * (long)AT(multiplier, c) + (1 << 30)) >> 31;
            EXPECT(fmin(fmax(((high + (1 << shift >> 1)) >> shift) + zero_point, -128), 127), 0, y, at, c);
        }
}
