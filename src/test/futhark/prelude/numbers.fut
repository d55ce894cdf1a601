-- ==
-- entry: widen
-- input { -1i8 } output { -1 255u32 255 -1f32 true }
entry widen (x: i8) = (i32.i8 x, u32.i8 x, i32.u8 (u8.i8 x), f32.i8 x, bool.i8 x)

-- ==
-- entry: shifts
-- input { 128u8 } output { [64u8, 192u8, 64u8] [-64i8, 64i8] }
entry shifts (x: u8) = ([x >> 1, x u8.>> 1, x u8.>>> 1], [i8.u8 x >> 1, i8.u8 x i8.>>> 1])

-- ==
-- entry: bits
-- input { 40u16 } output { [2, 10, 3, 1, 0, 16] [41u16, 32u16, 39u16] -2f32 }
entry bits (x: u16) =
  ( u16.([popc x, clz x, ctz x, get_bit 3 x, get_bit 4 x, num_bits])
  , u16.([set_bit 0 x 1, set_bit 3 x 0, mul_hi x highest])
  , f32.set_bit 31 2 1
  )

-- ==
-- entry: empty_reductions
-- input { empty([0]i16) } output { [0i16, 1i16, 32767i16, -32768i16] -f32.inf }
entry empty_reductions (xs: []i16) =
  (i16.([sum xs, product xs, minimum xs, maximum xs]), f32.maximum (map f32.i16 xs))

-- ==
-- entry: reals
-- input { 0.25 } output { [2.0, 4.0, 0.707106781, 0.25, 3.0, 1.0, 0.75] [false, true, true] }
entry reals (x: f64) =
  ( [f64.rsqrt x, f64.recip x, f64.sinpi (x + 1e15), f64.atan2pi x x, f64.lerp 2 6 x, f64.ldexp x 2, f64.from_fraction 3 4]
  , [f64.isnan x, f64.isinf (x / 0), f64.nextafter 1 2 == 1 + f64.epsilon]
  )
