// All the arithmetic of a Llama model that takes one token at a time. Every row's length is a multiple of 32.
//
// A matrix is cut into tiles of 16 rows and 32 columns. A tile has 544 bytes: its weights, in the order in which `sdot`
// takes them, and then an f16 scale for each row.
//
//   | columns 0-3 of row 0, of row 1, ..., of row 15 | columns 4-7 | ... | columns 28-31 | 16 scales |
!matrix = memref<?x?x544xi8>
!row = memref<?xf32>
!heads = memref<?x64xf32>

// Row `token` of the table, as floats.
func.func @embed(%table: !matrix, %token: index, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %panel = affine.apply affine_map<(token) -> (token floordiv 16)>(%token)
  %scale_at = affine.apply affine_map<(token) -> (512 + (token mod 16) * 2)>(%token)
  %tiles = memref.dim %table, %c1 : !matrix
  scf.for %tile = %c0 to %tiles step %c1 {
    %scale_bytes = vector.load %table[%panel, %tile, %scale_at] : !matrix, vector<2xi8>
    %scale_half = vector.bitcast %scale_bytes : vector<2xi8> to vector<1xf16>
    %scale = arith.extf %scale_half : vector<1xf16> to vector<1xf32>
    %scales = vector.broadcast %scale : vector<1xf32> to vector<4xf32>
    scf.for %run = %c0 to %c8 step %c1 {
      %from = affine.apply affine_map<(token, run) -> (run * 64 + (token mod 16) * 4)>(%token, %run)
      %to = affine.apply affine_map<(tile, run) -> (tile * 32 + run * 4)>(%tile, %run)
      %codes = vector.load %table[%panel, %tile, %from] : !matrix, vector<4xi8>
      %whole = arith.sitofp %codes : vector<4xi8> to vector<4xf32>
      %values = arith.mulf %whole, %scales : vector<4xf32>
      vector.store %values, %out[%to] : !row, vector<4xf32>
    }
  }
  return
}

// out = x / sqrt(mean(x * x) + epsilon) * gain
func.func @normalize(%x: !row, %gain: !row, %epsilon: f32, %out: !row {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %zeros = arith.constant dense<0.0> : vector<16xf32>
  %length = memref.dim %x, %c0 : !row
  %squares = scf.for %i = %c0 to %length step %c16 iter_args(%sums = %zeros) -> vector<16xf32> {
    %values = vector.load %x[%i] : !row, vector<16xf32>
    %next = vector.fma %values, %values, %sums : vector<16xf32>
    scf.yield %next : vector<16xf32>
  }
  %total = vector.reduction <add>, %squares fastmath<reassoc> : vector<16xf32> into f32
  %length_i64 = arith.index_cast %length : index to i64
  %count = arith.sitofp %length_i64 : i64 to f32
  %mean = arith.divf %total, %count : f32
  %padded = arith.addf %mean, %epsilon : f32
  %inverse = math.rsqrt %padded : f32
  %factor = vector.broadcast %inverse : f32 to vector<16xf32>
  scf.for %i = %c0 to %length step %c16 {
    %values = vector.load %x[%i] : !row, vector<16xf32>
    %gains = vector.load %gain[%i] : !row, vector<16xf32>
    %unit = arith.mulf %values, %factor : vector<16xf32>
    %result = arith.mulf %unit, %gains : vector<16xf32>
    vector.store %result, %out[%i] : !row, vector<16xf32>
  }
  return
}

// Each 32 values become bytes from -127 to 127, and the scale that brings them back.
func.func private @quantize(%x: !row, %codes: memref<?x32xi8>, %scales: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %largest_code = arith.constant 127.0 : f32
  %tiny = arith.constant 1.0e-30 : f32
  %blocks = memref.dim %scales, %c0 : !row
  scf.for %block = %c0 to %blocks step %c1 {
    %i = affine.apply affine_map<(block) -> (block * 32)>(%block)
    %values = vector.load %x[%i] : !row, vector<32xf32>
    %sizes = math.absf %values : vector<32xf32>
    %peak = vector.reduction <maximumf>, %sizes, %tiny : vector<32xf32> into f32
    %scale = arith.divf %peak, %largest_code : f32
    %inverse = arith.divf %largest_code, %peak : f32
    %factor = vector.broadcast %inverse : f32 to vector<32xf32>
    %scaled = arith.mulf %values, %factor : vector<32xf32>
    %rounded = math.roundeven %scaled : vector<32xf32>
    %bytes = arith.fptosi %rounded : vector<32xf32> to vector<32xi8>
    vector.store %bytes, %codes[%block, %c0] : memref<?x32xi8>, vector<32xi8>
    memref.store %scale, %scales[%block] : !row
  }
  return
}

#tile_by_block = {
  indexing_maps = [affine_map<(run, row, k) -> (run, row, k)>, affine_map<(run, row, k) -> (run, k)>,
                   affine_map<(run, row, k) -> (row)>],
  iterator_types = ["reduction", "parallel", "reduction"]
}

// out = weights * x. Nearly all the time goes here.
func.func @multiply(%weights: !matrix, %x: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c512 = arith.constant 512 : index
  %no_dots = arith.constant dense<0> : vector<16xi32>
  %zeros = arith.constant dense<0.0> : vector<16xf32>
  %panels = memref.dim %weights, %c0 : !matrix
  %tiles = memref.dim %weights, %c1 : !matrix
  %x_codes = memref.alloca(%tiles) : memref<?x32xi8>
  %x_scales = memref.alloca(%tiles) : !row
  call @quantize(%x, %x_codes, %x_scales) : (!row, memref<?x32xi8>, !row) -> ()

  scf.for %panel = %c0 to %panels step %c1 {
    %products = scf.for %tile = %c0 to %tiles step %c1 iter_args(%sums = %zeros) -> vector<16xf32> {
      %w_flat = vector.load %weights[%panel, %tile, %c0] : !matrix, vector<512xi8>
      %x_flat = vector.load %x_codes[%tile, %c0] : memref<?x32xi8>, vector<32xi8>
      %w_runs = vector.shape_cast %w_flat : vector<512xi8> to vector<8x16x4xi8>
      %x_runs = vector.shape_cast %x_flat : vector<32xi8> to vector<8x4xi8>
      %dots = vector.contract #tile_by_block %w_runs, %x_runs, %no_dots
        : vector<8x16x4xi8>, vector<8x4xi8> into vector<16xi32>

      %w_bytes = vector.load %weights[%panel, %tile, %c512] : !matrix, vector<32xi8>
      %w_halves = vector.bitcast %w_bytes : vector<32xi8> to vector<16xf16>
      %w_scales = arith.extf %w_halves : vector<16xf16> to vector<16xf32>
      %x_scale = memref.load %x_scales[%tile] : !row
      %x_spread = vector.broadcast %x_scale : f32 to vector<16xf32>
      %scales = arith.mulf %w_scales, %x_spread : vector<16xf32>
      %real = arith.sitofp %dots : vector<16xi32> to vector<16xf32>
      %next = vector.fma %real, %scales, %sums : vector<16xf32>
      scf.yield %next : vector<16xf32>
    }
    %first_row = affine.apply affine_map<(panel) -> (panel * 16)>(%panel)
    vector.store %products, %out[%first_row] : !row, vector<16xf32>
  }
  return
}

// In each head, the pair (i, i + 32) turns by the angle position / theta^(i / 32).
func.func @rotate(%heads: !heads, %position: f32, %theta: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %lanes = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : vector<8xi32>
  %per_pair = arith.constant dense<-0.03125> : vector<8xf32>
  %thetas = vector.broadcast %theta : f32 to vector<8xf32>
  %positions = vector.broadcast %position : f32 to vector<8xf32>
  %count = memref.dim %heads, %c0 : !heads
  scf.for %i = %c0 to %c32 step %c8 {
    %first = arith.index_cast %i : index to i32
    %firsts = vector.broadcast %first : i32 to vector<8xi32>
    %pairs = arith.addi %firsts, %lanes : vector<8xi32>
    %real = arith.sitofp %pairs : vector<8xi32> to vector<8xf32>
    %exponents = arith.mulf %real, %per_pair : vector<8xf32>
    %speeds = math.powf %thetas, %exponents fastmath<afn> : vector<8xf32>
    %angles = arith.mulf %positions, %speeds : vector<8xf32>
    %cos = math.cos %angles fastmath<afn> : vector<8xf32>
    %sin = math.sin %angles fastmath<afn> : vector<8xf32>
    %minus_sin = arith.negf %sin : vector<8xf32>
    %j = arith.addi %i, %c32 : index
    scf.for %head = %c0 to %count step %c1 {
      %a = vector.load %heads[%head, %i] : !heads, vector<8xf32>
      %b = vector.load %heads[%head, %j] : !heads, vector<8xf32>
      %a_cos = arith.mulf %a, %cos : vector<8xf32>
      %b_cos = arith.mulf %b, %cos : vector<8xf32>
      %new_a = vector.fma %b, %minus_sin, %a_cos : vector<8xf32>
      %new_b = vector.fma %a, %sin, %b_cos : vector<8xf32>
      vector.store %new_a, %heads[%head, %i] : !heads, vector<8xf32>
      vector.store %new_b, %heads[%head, %j] : !heads, vector<8xf32>
    }
  }
  return
}

#dot = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"]
}

// For one head: out = softmax(keys * query / 8) * values
func.func @attend(%query: !row, %keys: !heads, %values: !heads, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %eighth = arith.constant 0.125 : f32
  %minus_infinity = arith.constant 0xff800000 : f32
  %length = memref.dim %keys, %c0 : !heads
  %scores = memref.alloca(%length) : !row

  %q = vector.load %query[%c0] : !row, vector<64xf32>
  %peak = scf.for %t = %c0 to %length step %c1 iter_args(%highest = %minus_infinity) -> f32 {
    %key = vector.load %keys[%t, %c0] : !heads, vector<64xf32>
    %dot = vector.contract #dot %q, %key, %zero : vector<64xf32>, vector<64xf32> into f32
    %score = arith.mulf %dot, %eighth : f32
    memref.store %score, %scores[%t] : !row
    %next = arith.maximumf %highest, %score : f32
    scf.yield %next : f32
  }

  // Past the end, a read gives minus infinity, whose exponential is 0, and a write does nothing.
  %peaks = vector.broadcast %peak : f32 to vector<8xf32>
  %no_powers = arith.constant dense<0.0> : vector<8xf32>
  %totals = scf.for %t = %c0 to %length step %c8 iter_args(%sums = %no_powers) -> vector<8xf32> {
    %some = vector.transfer_read %scores[%t], %minus_infinity : !row, vector<8xf32>
    %shifted = arith.subf %some, %peaks : vector<8xf32>
    %powers = math.exp %shifted fastmath<afn> : vector<8xf32>
    vector.transfer_write %powers, %scores[%t] : vector<8xf32>, !row
    %next = arith.addf %sums, %powers : vector<8xf32>
    scf.yield %next : vector<8xf32>
  }
  %total = vector.reduction <add>, %totals fastmath<reassoc> : vector<8xf32> into f32

  %zeros = arith.constant dense<0.0> : vector<64xf32>
  %mixed = scf.for %t = %c0 to %length step %c1 iter_args(%sums = %zeros) -> vector<64xf32> {
    %power = memref.load %scores[%t] : !row
    %value = vector.load %values[%t, %c0] : !heads, vector<64xf32>
    %next = vector.outerproduct %value, %power, %sums : vector<64xf32>, f32
    scf.yield %next : vector<64xf32>
  }
  %inverse = arith.divf %one, %total : f32
  %factor = vector.broadcast %inverse : f32 to vector<64xf32>
  %result = arith.mulf %mixed, %factor : vector<64xf32>
  vector.store %result, %out[%c0] : !row, vector<64xf32>
  return
}

// x *= gates / (1 + exp(-gates))
func.func @gate(%gates: !row, %x: !row {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %ones = arith.constant dense<1.0> : vector<8xf32>
  %length = memref.dim %x, %c0 : !row
  scf.for %i = %c0 to %length step %c8 {
    %g = vector.load %gates[%i] : !row, vector<8xf32>
    %values = vector.load %x[%i] : !row, vector<8xf32>
    %minus_g = arith.negf %g : vector<8xf32>
    %powers = math.exp %minus_g fastmath<afn> : vector<8xf32>
    %divisors = arith.addf %powers, %ones : vector<8xf32>
    %factors = arith.divf %g, %divisors : vector<8xf32>
    %result = arith.mulf %values, %factors : vector<8xf32>
    vector.store %result, %x[%i] : !row, vector<8xf32>
  }
  return
}

// x += change
func.func @add(%change: !row, %x: !row {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %length = memref.dim %x, %c0 : !row
  scf.for %i = %c0 to %length step %c16 {
    %a = vector.load %x[%i] : !row, vector<16xf32>
    %b = vector.load %change[%i] : !row, vector<16xf32>
    %sum = arith.addf %a, %b : vector<16xf32>
    vector.store %sum, %x[%i] : !row, vector<16xf32>
  }
  return
}

// The first place of the greatest score. Each lane keeps its own best, and the lanes meet at the end.
func.func @best(%scores: !row) -> i32 {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %lowest = arith.constant dense<0xff800000> : vector<16xf32>
  %nowhere = arith.constant dense<2147483647> : vector<16xi32>
  %lane_indices = vector.step : vector<16xindex>
  %lanes = arith.index_cast %lane_indices : vector<16xindex> to vector<16xi32>
  %start = arith.constant dense<0> : vector<16xi32>
  %length = memref.dim %scores, %c0 : !row
  %peaks, %starts = scf.for %i = %c0 to %length step %c16 iter_args(%highest = %lowest, %at = %start)
      -> (vector<16xf32>, vector<16xi32>) {
    %some = vector.load %scores[%i] : !row, vector<16xf32>
    %place = arith.index_cast %i : index to i32
    %here = vector.broadcast %place : i32 to vector<16xi32>
    %is_higher = arith.cmpf ogt, %some, %highest : vector<16xf32>
    %next_highest = arith.select %is_higher, %some, %highest : vector<16xi1>, vector<16xf32>
    %next_at = arith.select %is_higher, %here, %at : vector<16xi1>, vector<16xi32>
    scf.yield %next_highest, %next_at : vector<16xf32>, vector<16xi32>
  }
  %peak = vector.reduction <maximumf>, %peaks : vector<16xf32> into f32
  %spread = vector.broadcast %peak : f32 to vector<16xf32>
  %has_peak = arith.cmpf oeq, %peaks, %spread : vector<16xf32>
  %places = arith.addi %starts, %lanes : vector<16xi32>
  %candidates = arith.select %has_peak, %places, %nowhere : vector<16xi1>, vector<16xi32>
  %first = vector.reduction <minsi>, %candidates : vector<16xi32> into i32
  return %first : i32
}
