// memref.copy moves the longest rows that have no gaps on either side.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --remarks 2> %t | FileCheck %s
// RUN: grep remark: %t | FileCheck %s --check-prefix=SAID --implicit-check-not='at a time'
// RUN: same-as-interpreter --cpu cortex-a53 %s -- --check-allocator

!window = memref<3x2x5xi16, strided<[16, 5, 1], offset: 3>>
!columns = memref<2x3xi16, strided<[16, 2], offset: 1>>
!any = memref<?x?xi16, strided<[?, ?], offset: ?>>

// The last two dimensions are one row of 20 bytes.
// CHECK-LABEL: {{^}}short_rows:
// CHECK-NOT: memmove
// CHECK: ldr q
// CHECK-NEXT: ldr s
// CHECK-NOT: memmove
// CHECK: .size
func.func @short_rows(%from: memref<3x2x5xi16>, %to: !window) {
  memref.copy %from, %to : memref<3x2x5xi16> to !window
  return
}

// CHECK-LABEL: {{^}}unknown_strides:
// CHECK-DAG: bl memmove
// CHECK-DAG: ldrh
// CHECK: .size
func.func @unknown_strides(%from: !any, %to: !any) {
  memref.copy %from, %to : !any to !any
  return
}

// CHECK-LABEL: {{^}}no_rows:
// CHECK-NOT: memmove
// CHECK: ldrh
// CHECK-NOT: memmove
// CHECK: .size
func.func @no_rows(%from: !columns, %to: memref<2x3xi16>) {
  // SAID: :[[@LINE+1]]:{{.*}}copies one element at a time; a last stride of 1
  memref.copy %from, %to : !columns to memref<2x3xi16>
  return
}

func.func @show(%buffer: memref<48xi16>) {
  %c0 = arith.constant 0 : index
  %all = vector.load %buffer[%c0] : memref<48xi16>, vector<48xi16>
  vector.print %all : vector<48xi16>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %steps = vector.step : vector<48xindex>
  %numbers = arith.index_cast %steps : vector<48xindex> to vector<48xi16>
  %blanks = arith.constant dense<-1> : vector<48xi16>
  %a = memref.alloca() : memref<48xi16>
  %b = memref.alloca() : memref<48xi16>
  vector.store %numbers, %a[%c0] : memref<48xi16>, vector<48xi16>
  vector.store %blanks, %b[%c0] : memref<48xi16>, vector<48xi16>

  %dense = memref.reinterpret_cast %a to offset: [0], sizes: [3, 2, 5], strides: [10, 5, 1] : memref<48xi16> to memref<3x2x5xi16>
  %window = memref.reinterpret_cast %b to offset: [3], sizes: [3, 2, 5], strides: [16, 5, 1] : memref<48xi16> to !window
  call @short_rows(%dense, %window) : (memref<3x2x5xi16>, !window) -> ()
  call @show(%b) : (memref<48xi16>) -> ()

  %columns = memref.reinterpret_cast %b to offset: [1], sizes: [2, 3], strides: [16, 2] : memref<48xi16> to !columns
  %small = memref.reinterpret_cast %a to offset: [0], sizes: [2, 3], strides: [3, 1] : memref<48xi16> to memref<2x3xi16>
  call @no_rows(%columns, %small) : (!columns, memref<2x3xi16>) -> ()
  call @show(%a) : (memref<48xi16>) -> ()

  %rows = memref.reinterpret_cast %b to offset: [38], sizes: [2, 3], strides: [7, 1] : memref<48xi16> to memref<2x3xi16, strided<[7, 1], offset: 38>>
  %any_rows = memref.cast %rows : memref<2x3xi16, strided<[7, 1], offset: 38>> to !any
  %any_small = memref.cast %small : memref<2x3xi16> to !any
  %any_columns = memref.cast %columns : !columns to !any
  call @unknown_strides(%any_small, %any_rows) : (!any, !any) -> ()
  call @unknown_strides(%any_small, %any_columns) : (!any, !any) -> ()
  call @show(%b) : (memref<48xi16>) -> ()
  return
}
