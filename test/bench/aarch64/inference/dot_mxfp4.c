#include "blocks.h"

void check_kernel(void) {
    long blocks = extent(128, 0, 9);
    Buffer *x = scaled_blocks(U8, blocks, 17, 0), *y = scaled_blocks(S8, blocks, 34, 1), *out = OUTPUT(F32, 1);
    static const double sizes[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
    FOR (b, blocks) PUT(120 + (int)draw(U8) % 10, U8, x, b, 0);
    call_kernel();
    Sum sum = {0};
    FOR (b, blocks)
        FOR (k, 32) {
            double weight =
                sizes[nibble(AT(x, b, 1 + k % 16), k / 16) % 8] * (nibble(AT(x, b, 1 + k % 16), k / 16) < 8 ? 1 : -1);
            add_term(&sum, ldexp(1, (int)AT(x, b, 0) - 127) * FIELD(F16, y, b, 0) * weight * AT(y, b, 2 + k));
        }
    EXPECT(sum.value, f32_bound(blocks + 4, sum.magnitude), out, 0);
}
