#include "repacked.h"

void check_kernel(void) { check_gemv(8); }
