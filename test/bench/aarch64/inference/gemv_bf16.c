#include "blocks.h"

void check_kernel(void) {
    long length = 16 * extent(64, 0, 9);
    Buffer *w = INPUT(BF16, 4, length), *a = INPUT(BF16, length), *out = OUTPUT(F32, 4);
    call_kernel();
    FOR (n, 4) {
        Sum sum = {0};
        FOR (k, length) add_term(&sum, AT(w, n, k) * AT(a, k));
        EXPECT(sum.value, f32_bound(length, sum.magnitude), out, n);
    }
}
