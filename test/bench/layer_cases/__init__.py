"""Layers of neural networks in linalg, vectorized by MLIR as a pipeline would do it.

A case's name, such as `044-matmul-f16-mk.nk-dynamic-peeled-neon-tidy`, is its number, its kind, that kind's own words,
and then these:

  static, dynamic                  whether sizes are in the types
  whole, masked, peeled, padded    sizes are multiples of the tile; every tile has a mask; only the last ones have;
                                   transfers overhang and read zeros
  neon, sve                        fixed or scalable vectors
  tidy, raw                        MLIR has made contractions; or the IR is as the vectorizer left it
  hoisted                          MLIR has moved accumulators into the arguments of loops
  fused, forall, folded, affine    the ops share their outer loops; those are scf.forall; subviews are folded into
                                   transfers; the affine vectorizer made it
  noalias                          the arguments have llvm.noalias
"""
