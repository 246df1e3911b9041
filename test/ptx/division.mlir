// The f16 division against the f32 one, rounded. The simulator takes a sample. A GPU can take all 2^32 pairs:
//   head -c 4 /dev/zero > zero && vrw-opt division.mlir --emit=ptx --bare-pointers -o division.ptx &&
//   ptx-launch compare 256,1,1 256,1,1 0 0 division.ptx -- @4,zero 1 && cmp zero zero.after0
// REQUIRES: ptxas
// RUN: run-ptx %s --kernel compare i*1 2039 --threads 33 | FileCheck %s
// CHECK: argument 0: 0{{$}}

gpu.module @kernels {
  gpu.func @compare(%wrong: memref<i32>, %step: index) kernel {
    %c0 = arith.constant 0 : index
    %end = arith.constant 65536 : index
    %one = arith.constant 1 : i32
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %number = affine.apply affine_map<(b, t) -> (b * 256 + t)>(%block, %thread)
    %i = arith.muli %number, %step : index
    %a_bits = arith.index_cast %i : index to i16
    %a = arith.bitcast %a_bits : i16 to f16
    %wide_a = arith.extf %a : f16 to f32
    scf.for %j = %c0 to %end step %step {
      %b_bits = arith.index_cast %j : index to i16
      %b = arith.bitcast %b_bits : i16 to f16
      %wide_b = arith.extf %b : f16 to f32
      %wide = arith.divf %wide_a, %wide_b : f32
      %right = arith.truncf %wide : f32 to f16
      %found = arith.divf %a, %b : f16
      %right_bits = arith.bitcast %right : f16 to i16
      %found_bits = arith.bitcast %found : f16 to i16
      %differs = arith.cmpi ne, %found_bits, %right_bits : i16
      scf.if %differs {
        memref.store %one, %wrong[] : memref<i32>
      }
    }
    gpu.return
  }
}
