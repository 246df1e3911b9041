// Rotates adjacent pairs of each head of 128 by a table of (cos, sin), and writes them to an f16 cache. Measured at 8 heads.

func.func @kernel(%x: memref<?x128xf32> {llvm.noalias}, %angles: memref<128xf32> {llvm.noalias},
                  %cache: memref<?x128xf16> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c128 = arith.constant 128 : index
  %heads = memref.dim %x, %c0 : memref<?x128xf32>
  scf.for %head = %c0 to %heads step %c1 {
    scf.for %i = %c0 to %c128 step %c16 {
      %pairs = vector.load %x[%head, %i] : memref<?x128xf32>, vector<16xf32>
      %turns = vector.load %angles[%i] : memref<128xf32>, vector<16xf32>
      %re, %im = vector.deinterleave %pairs : vector<16xf32> -> vector<8xf32>
      %cos, %sin = vector.deinterleave %turns : vector<16xf32> -> vector<8xf32>
      %re_cos = arith.mulf %re, %cos fastmath<contract> : vector<8xf32>
      %im_sin = arith.mulf %im, %sin fastmath<contract> : vector<8xf32>
      %re_sin = arith.mulf %re, %sin fastmath<contract> : vector<8xf32>
      %im_cos = arith.mulf %im, %cos fastmath<contract> : vector<8xf32>
      %new_re = arith.subf %re_cos, %im_sin fastmath<contract> : vector<8xf32>
      %new_im = arith.addf %re_sin, %im_cos fastmath<contract> : vector<8xf32>
      %rotated = vector.interleave %new_re, %new_im : vector<8xf32> -> vector<16xf32>
      %halves = arith.truncf %rotated : vector<16xf32> to vector<16xf16>
      vector.store %halves, %cache[%head, %i] : memref<?x128xf16>, vector<16xf16>
    }
  }
  return
}
