// Buffers are aligned as asked and as their elements need, also where one bare pointer must serve to free them.
// REQUIRES: qemu
// RUN: vrw-opt %s --run | FileCheck %s
// RUN: vrw-opt %s --emit=aarch64 | run-aarch64 | FileCheck %s
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers -o %t.s && run-aarch64 %t.s | FileCheck %s
// RUN: clang --target=aarch64-linux-gnu -c %t.s -o %t.o

memref.global "private" @byte : memref<1xi8> = dense<1>
memref.global "private" @vectors : memref<2xvector<16xf32>>
memref.global @floats : memref<10001xf32> = dense<1.5>
memref.global @doubles : memref<10001xf64> = dense<-0.1>
memref.global @longs : memref<10001xi64> = dense<-4000000000>
memref.global @tile : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func @print_misalignment(%m: memref<2xvector<16xf32>>, %mask: index) {
  %address = memref.extract_aligned_pointer_as_index %m : memref<2xvector<16xf32>> -> index
  %low = arith.andi %address, %mask : index
  vector.print %low : index
  return
}

func.func @new() -> memref<2xvector<16xf32>> {
  %m = memref.alloc() {alignment = 4096} : memref<2xvector<16xf32>>
  return %m : memref<2xvector<16xf32>>
}

func.func @main() {
  %c63 = arith.constant 63 : index
  %c4095 = arith.constant 4095 : index
  %heap = memref.alloc() : memref<2xvector<16xf32>>
  %stack = memref.alloca() : memref<2xvector<16xf32>>
  %global = memref.get_global @vectors : memref<2xvector<16xf32>>
  %returned = call @new() : () -> memref<2xvector<16xf32>>
  // CHECK-COUNT-4: {{^}}0{{$}}
  call @print_misalignment(%heap, %c63) : (memref<2xvector<16xf32>>, index) -> ()
  call @print_misalignment(%stack, %c63) : (memref<2xvector<16xf32>>, index) -> ()
  call @print_misalignment(%global, %c63) : (memref<2xvector<16xf32>>, index) -> ()
  call @print_misalignment(%returned, %c4095) : (memref<2xvector<16xf32>>, index) -> ()
  memref.dealloc %returned : memref<2xvector<16xf32>>

  // Splats are filled to their ends.
  %last = arith.constant 9999 : index
  %floats = memref.get_global @floats : memref<10001xf32>
  %doubles = memref.get_global @doubles : memref<10001xf64>
  %longs = memref.get_global @longs : memref<10001xi64>
  %f = vector.load %floats[%last] : memref<10001xf32>, vector<2xf32>
  %d = vector.load %doubles[%last] : memref<10001xf64>, vector<2xf64>
  %l = vector.load %longs[%last] : memref<10001xi64>, vector<2xi64>
  // CHECK-NEXT: ( 1.5, 1.5 )
  // CHECK-NEXT: ( -0.1, -0.1 )
  // CHECK-NEXT: ( -4000000000, -4000000000 )
  vector.print %f : vector<2xf32>
  vector.print %d : vector<2xf64>
  vector.print %l : vector<2xi64>

  // A mask is in the order of memory, and the value that passes through in the order of the result.
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %tile = memref.get_global @tile : memref<2x3xi32>
  %mask = arith.constant dense<[[true, false, true], [false, true, true]]> : vector<2x3xi1>
  %others = arith.constant dense<[[[-1, -2], [-3, -4]], [[-5, -6], [-7, -8]], [[-9, -9], [-9, -9]]]> : vector<3x2x2xi32>
  %v = vector.mask %mask, %others {
    vector.transfer_read %tile[%c0, %c0], %pad
      {in_bounds = [true, true, true], permutation_map = affine_map<(i, j) -> (j, 0, i)>} : memref<2x3xi32>, vector<3x2x2xi32>
  } : vector<2x3xi1> -> vector<3x2x2xi32>
  // CHECK-NEXT: ( ( ( 1, -2 ), ( 1, -4 ) ), ( ( -5, 5 ), ( -7, 5 ) ), ( ( 3, 6 ), ( 3, 6 ) ) )
  vector.print %v : vector<3x2x2xi32>
  return
}
