-- A thread block to each row, and arrays that threads make for themselves.
-- ==
-- entry: normalised running binned rounds solved chosen
-- random input { [5][300]i32 } auto output
-- random input { [1100][7]i32 } auto output

entry normalised (rows: [][]i32) =
  map (\row -> let shifted = map (\x -> x ^ i32.maximum row) row in map (+ i32.sum shifted) shifted) rows

entry running (rows: [][]i32) = map (\row -> scan i32.max i32.lowest (reverse (scan (+) 0 row))) rows

entry binned (rows: [][]i32) =
  let larger (a: i32, b: i8) (c, d) = (i32.max a c, b + d)
  let tally row = hist larger (0, 0) 40 (map (\x -> i64.i32 x % 40) row) (map (\x -> (x, 1)) row)
  in map (\row -> scan (+) 0 (map (\(a, b) -> a + i32.i8 b) (tally row))) rows

entry rounds (rows: [][]i32) =
  map (\row -> loop row for i < row[0] % 4 do map2 (+) (rotate 1 row) (map (* i) row)) rows

entry solved [n] (rows: [][n]i32) =
  map (\row -> loop xs = copy row for i in 1..<n do xs with [i] = xs[i] + 3 * xs[i - 1]) rows

-- The branch gives either the argument's row or one that the kernel has made.
entry chosen [n] (rows: [][n]i32) =
  map (\row -> let xs = if row[0] < 0 then row else scan (+) 0 row in xs[i64.i32 row[1] % n] + i32.sum xs) rows
