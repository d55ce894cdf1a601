-- Results that a float can hold come out exactly, whether the code is inlined or called.
-- ==
-- entry: powers
-- input { [2.0, 10, -3, 0.5, 9, 7, 0] [10.0, 15, 3, -4, 0.5, 0, 0] [1024.0, 1e15, -27, 16, 3, 1, 1] }
-- output { true true }

entry powers [n] (xs: [n]f64) (ys: [n]f64) (expected: [n]f64) =
  (and (map3 (\x y z -> x ** y == z) xs ys expected), xs[1] ** ys[1] == expected[1])

-- ==
-- entry: logarithms
-- input { [0f32, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10] } output { true }

entry logarithms (ks: []f32) =
  all (\k -> f32.log10 (10 ** k) == k && f32.log2 (2 ** (-k)) == -k && f32.cbrt (k * k * k) == k) ks

-- ==
-- entry: roundings
-- input { [-2.5f32, -0.5, 0.3, 1.5, 8388607.5, 1e30] }
-- output { [-3f32, -1, 0, 1, 8388607, 1e30] [-2f32, 0, 1, 2, 8388608, 1e30] [-2f32, 0, 0, 2, 8388608, 1e30] }

entry roundings (xs: []f32) = (map f32.floor xs, map f32.ceil xs, map f32.round xs)

-- ==
-- entry: remainders
-- input { [-5.0, 5.5, 1e300, 1] [3.0, -2, 7, 0] } output { [-2.0, 1.5, 1, f64.nan] }

entry remainders [n] (xs: [n]f64) (ys: [n]f64) = map2 (%) xs ys

-- ==
-- entry: scalings
-- input { [1f32, 3, 1e-45, 3e38] [-149, -150, 276, -1000] }
-- output { [1u32, 2, 0x7f000000, 0] }

entry scalings [n] (xs: [n]f32) (ns: [n]i32) = map2 (\x k -> f32.to_bits (f32.ldexp x k)) xs ns

-- ==
-- entry: neighbours
-- input { [0f16, 1, -1, 2, f16.inf] [-1f16, 2, 0, 2, 0] }
-- output { [0x8001u16, 0x3c01, 0xbbff, 0x4000, 0x7bff] }

entry neighbours [n] (xs: [n]f16) (ys: [n]f16) = map2 (\x y -> f16.to_bits (f16.nextafter x y)) xs ys

-- ==
-- entry: integers
-- input { [3i8, -2, 0, 5] [7i8, 5, 0, 127] } output { [-117i8, -32, 1, -51] [-13i8, -32, 0, 53] [1i8, -1, 0, 1] }

entry integers [n] (xs: [n]i8) (ys: [n]i8) = (map2 (**) xs ys, map (** 5) xs, map i8.sgn xs)

-- A product that is used twice is not fused into either use.
-- ==
-- entry: cancellation
-- input { [0.1, 1e10] [0.3, 3.3333333333] } output { true }

entry cancellation [n] (xs: [n]f64) (ys: [n]f64) = and (map2 (\x y -> x * y - y * x == 0) xs ys)

-- ==
-- entry: whole_powers
-- input { [-2f32, -0f32, 1e13f32, -f32.inf, 1.5f32] }
-- output { [-8f32, -0f32, f32.inf, -f32.inf, 3.375f32] [16f32, 0f32, f32.inf, f32.inf, 5.0625f32] }
entry whole_powers (xs: []f32) = (map (** 3) xs, map (** 4) xs)

-- Just off the middle between two halves, by less than an f32 can show.
-- ==
-- entry: halves
-- input { [1.00048828126f64, 1.00146484374, -1.00048828126, 1.00048828125, 65519.9999999, 1e300] }
-- output { [0x3c01u16, 0x3c01u16, 0xbc01u16, 0x3c00u16, 0x7bffu16, 0x7c00u16] }

entry halves = map (f16.f64 >-> f16.to_bits)
