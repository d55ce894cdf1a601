-- Every basic operation at every type, within a kernel.
-- ==
-- entry: main
-- random input { [64]i64 [64]i64 } auto output
-- input { [0i64, -1, 1, -128, -32768, -2147483648, -9223372036854775808, 255, 7]
--         [0i64, -1, 64, -1, -1, -1, -1, 3, -2] } auto output

module integers (T: integral) = {
  def run (x: i64) (y: i64) =
    let (a, b) = (T.i64 x, T.i64 y)
    let divisor = if T.(b == i32 0) then T.i32 1 else b
    let count = T.i64 (y % i64.i32 T.num_bits)
    in T.([ a + b, a - b, a * b, a / divisor, a % divisor, a // divisor, a %% divisor, neg a, abs a, not a
          , min a b, max a b, mul_hi a b, a & b, a | b, a ^ b, a << count, a >> count, a >>> count
          , i32 (popc a), i32 (clz a), i32 (ctz a), bool (a < b), bool (a <= b), bool (a == b)
          , a / i32 7, a % i32 7, a / i32 8, a % i32 8 ])
       |> map T.to_i64
}

module floats (T: float) = {
  def run (x: i64) (y: i64) =
    let (a, b) = (T.i64 (x % 200 - 100), T.i64 (y % 8))
    let ratio = T.(a / b)
    in T.([ a + b, a - b, a * b, ratio, neg a, abs a, min ratio b, max ratio b, sqrt (abs a), fma a b b
          , bool (ratio < b), bool (ratio != ratio), i64 (to_i64 ratio) ])
       |> map (\value -> if T.isnan value then 1 else if T.isinf value then 2 else T.to_i64 T.(value * i32 8))
}

module bytes = integers i8
module shorts = integers i16
module ints = integers i32
module longs = integers i64
module unsigned_bytes = integers u8
module unsigned_shorts = integers u16
module unsigned_ints = integers u32
module unsigned_longs = integers u64
module halves = floats f16
module singles = floats f32
module doubles = floats f64

def conversions (x: i64) (y: i64) =
  let (p, q) = (x < 0, y & 1 == 0)
  let small = f32.i64 (x % 200 - 100) / 4
  in [ i64.u32 (u32.f32 small), i64.u64 (u64.f64 (f64.f32 small)), i64.u64 (u64.f32 (f32.u64 (u64.i64 x >> 1) * 1.5))
     , i64.i8 (i8.f32 small), i64.u32 (f32.to_bits (f32.u32 (u32.i64 x))), i64.u64 (f64.to_bits (f64.u64 (u64.i64 x)))
     , i64.bool (p == q), i64.bool (if p then q else !q), i64.bool (bool.f32 small) ]

def all_types x y =
  bytes.run x y ++ shorts.run x y ++ ints.run x y ++ longs.run x y
  ++ unsigned_bytes.run x y ++ unsigned_shorts.run x y ++ unsigned_ints.run x y ++ unsigned_longs.run x y
  ++ halves.run x y ++ singles.run x y ++ doubles.run x y ++ conversions x y

entry main [n] (xs: [n]i64) (ys: [n]i64) = #[sequential_inner] map2 all_types xs ys
