#include "../harness.h"

void check_kernel(void) {
    long count = extent(32, 0, 9);
    Buffer *a = INPUT(S8, count, 8, 8), *w = INPUT(S8, count, 8, 8), *out = OUTPUT(S32, 8, 8);
    int point = i32_argument(-128, 127);
    call_kernel();
    FOR (m, 8) {
        FOR (n, 8) {
            double sum = 0;
            FOR (k, 8 * count) sum += (AT(a, k / 8, m, k % 8) - point) * AT(w, k / 8, n, k % 8);
            EXPECT(sum, 0, out, m, n);
        }
    }
}
