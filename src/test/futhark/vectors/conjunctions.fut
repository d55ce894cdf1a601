-- Conjunctions of comparisons, of every width, nested both ways and with parts that are used twice.
-- ==
-- entry: boxes widths shared
-- random input { [7]i32 } auto output
-- random input { [333]i32 } auto output

def real (x: i32) = if x % 11 == 0 then f64.nan else f64.i32 (x % 100)

entry boxes (xs: []i32) =
  map (\c ->
         let (low, high) = (real c - 30, real (c / 7) + 30)
         in i32.sum (map (\x -> i32.bool ((low <= real x && real x <= high) && (low < real (x / 3) && real (x / 3) != high))) xs))
      xs

entry widths (xs: []i32) =
  map (\x -> i8.i32 x < 90 && (u32.i32 x >= 1000 && (i64.i32 x * 5 > -4000000000 && f32.i32 x != 0)) && i16.i32 x > -20000) xs

entry shared (xs: []i32) =
  map (\x ->
         let both = x > -1000000000 && x & 7 != 3
         in (if both && x < 1000000000 then 1 else 0i32) + (if x & 8 == 0 && both then 2 else 0))
      xs
