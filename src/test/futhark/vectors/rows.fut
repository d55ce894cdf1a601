-- Nests whose outer loop goes in lanes: own arrays, packed rows and register tiles.
-- ==
-- entry: product transposed narrow_rows solve twice_smoothed nearest columns
-- random input { [0][5]i32 } auto output
-- random input { [5][0]i32 } auto output
-- random input { [1][1]i32 } auto output
-- random input { [15][40]i32 } auto output
-- random input { [16][7]i32 } auto output
-- random input { [17][9]i32 } auto output
-- random input { [33][35]i32 } auto output
-- random input { [70][3]i32 } auto output

def dot [n] (xs: [n]i32) (ys: [n]i32) = i32.sum (map2 (*) xs ys)

entry product (a: [][]i32) = map (\row -> map (dot row) a) a
entry transposed (a: [][]i32) = (transpose (map (map u8.i32) a), transpose (map (map f64.i32) a))

entry narrow_rows (a: [][]i32) =
  map (\row -> loop sum = 0u16 for x in row do sum * 3 + x) (opaque (map (map u16.i32) a))

entry solve [m] [n] (a: [m][n]i32) =
  map (\row ->
         let forward = loop xs = copy row for i < n - 1 do xs with [i + 1] = xs[i + 1] + 3 * xs[i]
         in loop xs = map (+ 1) forward for i < n - 1 do xs with [n - 2 - i] = xs[n - 2 - i] ^ xs[n - 1 - i])
      a

entry twice_smoothed [m] [n] (a: [m][n]i32) =
  map (\row -> i32.sum (loop xs = row for _i < 2 do tabulate n (\j -> xs[j] + xs[i64.max 0 (j - 1)] / 2))) a

entry nearest [m] (a: [m][]i32) =
  let closer (x: i32, i: i64) (y, j) = if x < y || (x == y && i < j) then (x, i) else (y, j)
  in map (\row -> (reduce_comm closer (i32.highest, m) (zip (map (dot row) a) (iota m))).1) a

entry columns (a: [][]i32) = map (\column -> loop sum = 0 for x in column do sum * 3 + x) (transpose a)
