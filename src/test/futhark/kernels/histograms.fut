-- Every kind of bin update. With few bins threads get copies; with many, eight threads share them.
-- ==
-- entry: counts products small_floats bytes pairs vectors segmented grid
-- random input { 0i64 [5]i32 } auto output
-- random input { 3i64 [0]i32 } auto output
-- random input { 1i64 [1]i32 } auto output
-- random input { 10i64 [33]i32 } auto output
-- random input { 10i64 [30000]i32 } auto output
-- random input { 100000i64 [40000]i32 } auto output

-- Some places are out of range at either end, and many fall on the same few bins.
def places (bins: i64) = map (\x -> i64.i32 (x >> 4) % (if x & 1 == 0 then bins + 2 else 5) - 1)

entry counts bins (xs: []i32) = hist (+) 0 bins (places bins xs) xs
entry products bins (xs: []i32) = hist (*) 1 bins (places bins xs) (map (| 1) xs)
entry small_floats bins (xs: []i32) = hist (+) 0 bins (places bins xs) (map (\x -> f32.i32 (x & 7)) xs)
entry bytes bins (xs: []i32) = hist (+) 0 bins (places bins xs) (map u8.i32 xs)

entry pairs bins (xs: []i32) =
  let larger (x: i32, i: i64) (y, j) = if x > y || (x == y && i < j) then (x, i) else (y, j)
  in unzip (hist larger (i32.lowest, i64.highest) bins (places bins xs) (zip xs (indices xs)))

entry vectors bins (xs: []i32) = hist (map2 (+)) [0, 0] bins (places bins xs) (map (\x -> [x, 1]) xs)
entry segmented bins (xs: []i32) = tabulate 3 (\k -> counts bins (map (+ i32.i64 k) xs))

entry grid bins (xs: []i32) =
  let cells = zip (places bins xs) (map (\x -> i64.i32 (x & 3)) xs)
  in reduce_by_index_2d (replicate bins (replicate 3 7)) i32.max i32.lowest cells xs
