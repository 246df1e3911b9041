// Valid forms of ops that kernels and generated programs hardly ever have.
// REQUIRES: qemu
// RUN: same-as-interpreter --cpu cortex-a53 %s -- --check-allocator
#dot = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"]
}

func.func @mask_with_pass_thru(%m: memref<4xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %nines = arith.constant dense<9> : vector<4xi32>
  %mask = vector.create_mask %n : vector<4xi1>
  %v = vector.mask %mask, %nines {
    vector.transfer_read %m[%c0], %zero : memref<4xi32>, vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

func.func @one_lane_masks_a_whole_element(%n: index) {
  %m = memref.alloca() : memref<2xvector<4xi32>>
  %stored = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %nines = arith.constant dense<9> : vector<4xi32>
  memref.store %stored, %m[%n] : memref<2xvector<4xi32>>
  %mask = vector.create_mask %n : vector<1xi1>
  %v = vector.mask %mask {
    vector.transfer_read %m[%n], %nines : memref<2xvector<4xi32>>, vector<4xi32>
  } : vector<1xi1> -> vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

func.func @transfer_of_a_packed_element(%i: index) {
  %m = memref.alloca() : memref<2xvector<8xi4>>
  %stored = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, -1]> : vector<8xi4>
  %padding = arith.constant dense<0> : vector<8xi4>
  vector.transfer_write %stored, %m[%i] : vector<8xi4>, memref<2xvector<8xi4>>
  %v = vector.transfer_read %m[%i], %padding : memref<2xvector<8xi4>>, vector<8xi4>
  vector.print %v : vector<8xi4>
  return
}

llvm.func @malloc(i64) -> !llvm.ptr

func.func @three_bytes_leave_the_fourth(%x: i24) {
  %size = llvm.mlir.constant(8 : i64) : i64
  %ones = llvm.mlir.constant(-1 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.store %ones, %p : i64, !llvm.ptr
  llvm.store %x, %p : i24, !llvm.ptr
  %all = llvm.load %p : !llvm.ptr -> i64
  vector.print %all : i64
  %five_bytes = llvm.load %p : !llvm.ptr -> i40
  vector.print %five_bytes : i40
  return
}

func.func @integers_into_a_float(%bytes: vector<4xi8>) {
  %half = arith.constant 0.5 : f32
  %float = vector.contract #dot %bytes, %bytes, %half : vector<4xi8>, vector<4xi8> into f32
  vector.print %float : f32
  return
}

func.func @ceildiv(%i: index) {
  %by_three = affine.apply affine_map<(d) -> (d ceildiv 3)>(%i)
  vector.print %by_three : index
  %by_four = affine.apply affine_map<(d) -> (d ceildiv 4)>(%i)
  vector.print %by_four : index
  return
}

// The ninth lane is alone in its register, and so like one that is repeated. No instruction widens one bf16.
func.func @last_bf16_alone(%x: vector<9xf32>) attributes {no_inline} {
  %narrow = arith.truncf %x : vector<9xf32> to vector<9xbf16>
  %negated = arith.negf %narrow : vector<9xbf16>
  %again = arith.negf %negated : vector<9xbf16>
  %sizes = arith.maxnumf %again, %negated : vector<9xbf16>
  %wide = arith.extf %sizes : vector<9xbf16> to vector<9xf32>
  vector.print %wide : vector<9xf32>
  return
}

memref.global @data : memref<4xi32> = dense<[1, 2, 3, 4]>

func.func @main() {
  %c1 = arith.constant 1 : index
  %data = memref.get_global @data : memref<4xi32>
  call @mask_with_pass_thru(%data, %c1) : (memref<4xi32>, index) -> ()
  call @one_lane_masks_a_whole_element(%c1) : (index) -> ()
  call @transfer_of_a_packed_element(%c1) : (index) -> ()
  %three_bytes = arith.constant 0x123456 : i24
  call @three_bytes_leave_the_fourth(%three_bytes) : (i24) -> ()
  %bytes = arith.constant dense<[1, 2, 3, -4]> : vector<4xi8>
  call @integers_into_a_float(%bytes) : (vector<4xi8>) -> ()
  %floats = arith.constant dense<[1.0, -2.0, 3.0, -4.0, 5.0, -6.0, 7.0, -8.0, -9.5]> : vector<9xf32>
  call @last_bf16_alone(%floats) : (vector<9xf32>) -> ()
  %least = arith.constant -9223372036854775808 : index
  %negative = arith.constant -7 : index
  call @ceildiv(%least) : (index) -> ()
  call @ceildiv(%negative) : (index) -> ()
  call @ceildiv(%c1) : (index) -> ()
  return
}
