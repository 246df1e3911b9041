// Activations to Q8_1 blocks: an f16 scale, the f16 sum of the 32 values, and 32 bytes. A warp makes one block.
// BUDGET: 85
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @quantize_q8_1(%x: memref<?xf32>, %out: memref<?x36xi8>)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0.0 : f32
      %top = arith.constant 127.0 : f32
      %i = gpu.global_id x
      %count = memref.dim %x, %c0 : memref<?xf32>
      %is_inside = arith.cmpi ult, %i, %count : index
      scf.if %is_inside {
        %value = memref.load %x[%i] : memref<?xf32>
        %size = math.absf %value : f32
        %largest = gpu.subgroup_reduce maxnumf %size uniform : (f32) -> f32
        %sum = gpu.subgroup_reduce add %value uniform : (f32) -> f32
        %scale = arith.divf %largest, %top : f32
        %ratio = arith.divf %value, %scale : f32
        %nearest = math.round %ratio : f32
        %is_empty = arith.cmpf oeq, %largest, %zero : f32
        %whole = arith.select %is_empty, %zero, %nearest : f32
        %q = arith.fptosi %whole : f32 to i8
        %block = affine.apply affine_map<(i) -> (i floordiv 32)>(%i)
        %lane = affine.apply affine_map<(i) -> (i mod 32)>(%i)
        %at = affine.apply affine_map<(l) -> (l + 4)>(%lane)
        memref.store %q, %out[%block, %at] : memref<?x36xi8>
        %leads = arith.cmpi eq, %lane, %c0 : index
        scf.if %leads {
          %floats = vector.from_elements %scale, %sum : vector<2xf32>
          %halves = arith.truncf %floats : vector<2xf32> to vector<2xf16>
          %head = vector.bitcast %halves : vector<2xf16> to vector<4xi8>
          vector.store %head, %out[%block, %c0] {alignment = 4} : memref<?x36xi8>, vector<4xi8>
        }
      }
      gpu.return
    }
  }
}
