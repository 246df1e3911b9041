#include "../harness.h"

void check_kernel(void) {
    long heads = extent(8, 0, 5);
    Buffer *x = INPUT(F32, heads, 128), *angles = INPUT(F32, 128), *cache = OUTPUT(F16, heads, 128);
    call_kernel();
    FOR (head, heads)
        FOR (i, 128) {
            double re = AT(x, head, i & ~1), im = AT(x, head, i | 1), cosine = AT(angles, i & ~1),
                   sine = AT(angles, i | 1);
            double want = i % 2 ? re * sine + im * cosine : re * cosine - im * sine;
            EXPECT(want, 0x1p-11 * fabs(want) + f32_bound(2, 2), cache, head, i);
        }
}
