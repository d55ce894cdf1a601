-- Scans alone, segmented, on arrays, and fused with what comes before and after them.
-- ==
-- entry: sums ordered twice keep split_up costly
-- random input { [0]i32 } auto output
-- random input { [1]i32 } auto output
-- random input { [9]i32 } auto output
-- random input { [64]i32 } auto output
-- random input { [70001]i32 } auto output

-- ==
-- entry: rows columns
-- random input { [0][3]i32 } auto output
-- random input { [3][0]i32 } auto output
-- random input { [17][9]i32 } auto output
-- random input { [2][70000]i32 } auto output
-- random input { [20000][3]i32 } auto output

entry sums (xs: []i32) = scan (+) 0 xs

entry ordered (xs: []i32) =
  unzip (scan (\(a, b) (c, d) -> (a * c, b * c + d)) (1, 0) (map (\x -> (x | 1, x)) xs))

entry twice (xs: []i32) = scan i32.max i32.lowest (scan (+) 0 xs)
entry keep (xs: []i32) = filter (\x -> x % 3 == 0) xs
entry split_up (xs: []i32) = partition (> 0) xs
entry costly (xs: []i32) = scan (^) 0 (map (\x -> loop y = x for i < x & 7 do y * 31 + i) xs)
entry rows (xss: [][]i32) = map (scan (+) 0) xss
entry columns [n] [m] (xss: [n][m]i32) = scan (map2 (+)) (replicate m 0) xss

-- ==
-- entry: gathering
-- random input { [1]i32 } auto output
-- random input { [30001]i32 } auto output
entry gathering [n] (xs: [n]i32) = filter (\x -> xs[i64.i32 xs[i64.i32 x % n] % n] > 0) xs
