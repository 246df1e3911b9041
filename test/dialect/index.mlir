// Every op of index, just as printed: directly, and through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: vrw-opt %s | grep . | diff %t -
// RUN: vrw-opt %s --mlir-print-op-generic | vrw-opt | grep . | diff %t -
module {
  func.func @index(%arg0: index, %arg1: index, %arg2: i32) {
    %idx5 = index.constant 5
    %idx-5 = index.constant {a} -5
    %true = index.bool.constant true
    %0 = index.add %arg0, %arg1 {x}
    %1 = index.sub %arg0, %arg1
    %2 = index.mul %arg0, %arg1
    %3 = index.divs %arg0, %arg1
    %4 = index.divu %arg0, %arg1
    %5 = index.ceildivs %arg0, %arg1
    %6 = index.ceildivu %arg0, %arg1
    %7 = index.floordivs %arg0, %arg1
    %8 = index.rems %arg0, %arg1
    %9 = index.remu %arg0, %arg1
    %10 = index.maxs %arg0, %arg1
    %11 = index.maxu %arg0, %arg1
    %12 = index.mins %arg0, %arg1
    %13 = index.minu %arg0, %arg1
    %14 = index.shl %arg0, %arg1
    %15 = index.shrs %arg0, %arg1
    %16 = index.shru %arg0, %arg1
    %17 = index.and %arg0, %arg1
    %18 = index.or %arg0, %arg1
    %19 = index.xor %arg0, %arg1
    %20 = index.cmp slt(%arg0, %arg1) {x}
    %21 = index.casts %arg2 {x} : i32 to index
    %22 = index.sizeof {x}
    %23 = index.castu %arg0 : index to ui8
    return
  }
}
