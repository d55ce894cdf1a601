-- Reductions, scans and histograms that span many blocks, on values of several widths.
-- ==
-- entry: kept mixed narrow winners spans triples tallies rows centred
-- compiled random input { [70004]i32 } auto output

entry kept (xs: []i32) = filter (> 0) xs

entry mixed (xs: []i32) =
  let follow (a: bool, x: i64, p: u8) (b, y, q) = (a || b, if b then y else x + y, p ^ q)
  let (_, sums, parities) = unzip3 (scan follow (false, 0, 0) (map (\x -> (x % 9000 == 0, i64.i32 x, u8.i32 x)) xs))
  in (sums, parities, i64.maximum sums)

entry narrow (xs: []i32) = hist (+) 0 9 (map (\x -> i64.i32 x % 10) xs) (map f64.i32 xs)

entry winners [n] (xs: [n]i32) =
  let larger (x: i32, i: i64) (y, j) = if x > y || (x == y && i < j) then (x, i) else (y, j)
  in unzip (hist larger (i32.lowest, n) 9000 (map (\x -> i64.i32 x % 9000) xs) (zip xs (iota n)))

-- Bins that are swapped as one word, that are too wide to swap, and that are narrower than a word.
entry spans (xs: []i32) =
  let join (a: i32, b: i16) (c, d) = (if a < c then a else c, b + d)
  in unzip (hist join (i32.highest, 0) 9000 (map (\x -> i64.i32 x % 9000) xs) (map (\x -> (x, i16.i32 x)) xs))

entry triples [n] (xs: [n]i32) =
  let larger (x: i64, i: i64, a: i32) (y, j, b) = if x > y || (x == y && i < j) then (x, i, a) else (y, j, b)
  in unzip3 (hist larger (i64.lowest, n, 0) 9000 (map (\x -> i64.i32 x % 9000) xs) (zip3 (map i64.i32 xs) (iota n) xs))

entry tallies (xs: []i32) =
  reduce_by_index_2d (replicate 7 (replicate 5500 3u8)) (+) 0 (map (\x -> (i64.i32 x % 7, i64.i32 x % 5501)) xs) (map u8.i32 xs)

entry rows [n] (xs: [n]i32) = tabulate 2 (\row -> scan (+) 0 xs[row * (n / 2):(row + 1) * (n / 2)] :> [n / 2]i32)

-- Only kernels need these totals, so they stay on the device.
entry centred (xs: []i32) =
  loop xs for i < 3 do let shift = i32.sum xs * i + i32.maximum xs in map (\x -> x - shift) xs
