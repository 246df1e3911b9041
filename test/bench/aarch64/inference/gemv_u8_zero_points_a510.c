#include "../harness.h"

void check_kernel(void) {
    long length = 16 * extent(64, 0, 9);
    Buffer *w = INPUT(U8, 4, length), *a = INPUT(U8, length), *points = INPUT(U8, 5), *out = OUTPUT(S32, 4);
    call_kernel();
    FOR (n, 4) {
        double sum = 0;
        FOR (k, length) sum += (AT(w, n, k) - AT(points, n)) * (AT(a, k) - AT(points, 4));
        EXPECT(sum, 0, out, n);
    }
}
