-- Reductions, scans and scatters along the loop that goes in lanes.
-- ==
-- entry: sum_bytes largest_place ordered running segmented running_floats kept placed counted float_sum
-- random input { [0]i32 } auto output
-- random input { [1]i32 } auto output
-- random input { [7]i32 } auto output
-- random input { [8]i32 } auto output
-- random input { [9]i32 } auto output
-- random input { [31]i32 } auto output
-- random input { [32]i32 } auto output
-- random input { [33]i32 } auto output
-- random input { [63]i32 } auto output
-- random input { [65]i32 } auto output
-- random input { [511]i32 } auto output
-- random input { [512]i32 } auto output
-- random input { [513]i32 } auto output
-- random input { [2100]i32 } auto output

entry sum_bytes (xs: []i32) = (u8.sum (map u8.i32 xs), i64.sum (map i64.i32 xs), all (!= 7) xs)

entry largest_place [n] (xs: [n]i32) =
  reduce_comm (\(x, i) (y, j) -> if x > y || (x == y && i < j) then (x, i) else (y, j))
              (i32.lowest, n)
              (zip (map (& 255) xs) (iota n))

def compose (a: i32, b: i32) (c, d) = (a * c, b * c + d)

entry ordered (xs: []i32) = reduce compose (1, 0) (map (\x -> (x | 1, x >> 4)) xs)
entry running (xs: []i32) = (scan (+) 0 (map i64.i32 xs), scan u8.max 0 (map u8.i32 xs), scan (^) 0 xs)

entry segmented (xs: []i32) =
  map (\x -> (x & 7 == 0, x >> 8)) xs
  |> scan (\(f, x) (g, y) -> (f || g, if g then y else x + y)) (false, 0)
  |> unzip

entry running_floats (xs: []i32) = scan (+) 0 (map (\x -> f32.sqrt (f32.i32 (x & 255))) xs)

entry kept (xs: []i32) =
  (filter (\x -> x & 4 == 0) xs, map i64.i32 xs |> filter (> 0), (partition (\x -> x & 1 == 0) xs).1)

entry placed [n] (xs: [n]i32) = scatter (replicate n 0) (tabulate n (\i -> n - 2 * i)) xs
entry counted (xs: []i32) = hist (+) 0 16 (map (\x -> i64.i32 (x * x >> 9) % 19) xs) xs
entry float_sum (xs: []i32) = (f32.sum (map (\x -> f32.i32 (x & 255)) xs), f64.maximum (map f64.i32 xs))
