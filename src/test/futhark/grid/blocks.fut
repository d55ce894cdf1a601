-- A thread block to each row, and arrays that threads make for themselves.
-- ==
-- entry: normalised running binned rounds solved chosen swapped copied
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

-- Two arrays take turns to be written in place.
entry swapped [n] (rows: [][n]i32) =
  let mix (from: *[n]i32, to: *[n]i32) (i: i64) =
    (scatter to (map (\j -> (j + i) % n) (iota n)) (map (* 3) from), from)
  in map (\row -> map (+ 1) (loop pair = (copy row, copy row) for i < 3 do mix pair i).0) rows

-- Copies that the program only implies, of views, slices and joined arrays.
entry copied [m] [n] (rows: [m][n]i32) =
  let edit row = let xs = copy row with [1:3] = row[3:5] with [0] = 7 in xs ++ reverse row
  in map (\k -> flatten (transpose (map edit rows[k:k + 2] :> [2][n + n]i32))) (iota (m - 1))
