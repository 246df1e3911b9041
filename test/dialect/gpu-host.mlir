// The host's side of gpu, just as printed: directly, and through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: vrw-opt %s | grep . | diff %t -
// RUN: vrw-opt %s --mlir-print-op-generic | vrw-opt | grep . | diff %t -
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%arg0: f32, %arg1: index) kernel {
      gpu.return
    }
    gpu.func @k0() kernel {
      gpu.return
    }
  }
  func.func @h(%arg0: index, %arg1: memref<?xf32>, %arg2: memref<*xf32>, %arg3: f32, %arg4: i32) {
    %0 = gpu.wait async
    %1 = gpu.wait async [%0] {a}
    gpu.wait [%0, %1]
    gpu.wait 
    %memref, %asyncToken = gpu.alloc async [%0] (%arg0) {a} : memref<?xf32>
    %memref_0 = gpu.alloc  host_shared () : memref<4xf32>
    %memref_1 = gpu.alloc  ()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
    %2 = gpu.memcpy async [%asyncToken] %memref, %arg1 : memref<?xf32>, memref<?xf32> {a}
    gpu.memcpy  %memref, %arg1 : memref<?xf32>, memref<?xf32>
    gpu.memset [%0] %memref, %arg3 : memref<?xf32>, f32 {a}
    %3 = gpu.dealloc async [%2] %memref {a} : memref<?xf32>
    gpu.dealloc  %memref_0 : memref<4xf32>
    gpu.host_register %arg2 {a} : memref<*xf32>
    gpu.host_unregister %arg2 : memref<*xf32>
    gpu.launch_func  @m::@k blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg3 : f32, %arg0 : index)
    gpu.launch_func <%0 : !gpu.async.token> @m::@k0 blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  
    %4 = gpu.launch_func async [%0] @m::@k clusters in (%arg4, %arg4, %arg4) blocks in (%arg4, %arg4, %arg4) threads in (%arg4, %arg4, %arg4) : i32 dynamic_shared_memory_size %arg4 args(%arg3 : f32, %arg0 : index) {a}
    gpu.launch blocks(%arg5, %arg6, %arg7) in (%arg11 = %arg0, %arg12 = %arg0, %arg13 = %arg0) threads(%arg8, %arg9, %arg10) in (%arg14 = %arg0, %arg15 = %arg0, %arg16 = %arg0) {
      gpu.terminator
    }
    %5 = gpu.launch async [%0] clusters(%arg17, %arg18, %arg19) in (%arg20 = %arg0, %arg21 = %arg0, %arg22 = %arg0) blocks(%arg5, %arg6, %arg7) in (%arg11 = %arg0, %arg12 = %arg0, %arg13 = %arg0) threads(%arg8, %arg9, %arg10) in (%arg14 = %arg0, %arg15 = %arg0, %arg16 = %arg0) dynamic_shared_memory_size %arg4 module(@m) function(@f) workgroup(%arg23 : memref<4xf32, #gpu.address_space<workgroup>>) private(%arg24 : memref<1xf32, #gpu.address_space<private>>) {
      %thread_id_x = gpu.thread_id  x
      gpu.terminator {a}
    } {a}
    return
  }
}
