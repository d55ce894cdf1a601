-- Sums of matrices that are each made from a few vectors, at sizes around a tile.
-- ==
-- entry: moments two_layers not_a_sum matrix_bins
-- random input { [0][3]i32 } auto output
-- random input { [1][1]i32 } auto output
-- random input { [32][0]i32 } auto output
-- random input { [33][5]i32 } auto output
-- random input { [1100][9]i32 } auto output
-- random input { [8300][3]i32 } auto output

def outer [n] [m] (xs: [n]i32) (ys: [m]i32) = map (\x -> map (* x) ys) xs

def total [k] [n] [m] (terms: [k][n][m]i32) =
  reduce (map2 (map2 (+))) (replicate n (replicate m 0)) terms

entry moments [n] [d] (xs: [n][d]i32) =
  total (map (\x -> let centred = map (\a -> a - i32.sum x) x in outer centred x) xs)

entry two_layers [n] [d] (xs: [n][d]i32) =
  let (first, second, count) =
    unzip3 (map2 (\i x ->
                    let hidden = tabulate (d + 2) (\j -> i32.sum (map (^ i32.i64 (i + j)) x))
                    in (outer hidden x, transpose (outer x (map (>> 3) hidden)), i32.sum hidden))
                 (iota n)
                 xs)
  in (total first, total second, i32.sum count)

entry not_a_sum [n] [d] (xs: [n][d]i32) =
  reduce (map2 (map2 i32.max)) (replicate d (replicate d i32.lowest)) (map (\x -> outer x x) xs)

entry matrix_bins [n] [d] (xs: [n][d]i32) =
  hist (map2 (map2 (+))) (replicate d (replicate d 0)) 3 (map (% 4) (iota n)) (map (\x -> outer x x) xs)

-- ==
-- entry: checked
-- input { [[1, 2], [3, 4]] [1i64, 0, 1] } output { [[19, 26], [26, 36]] }
-- input { [[1, 2], [3, 4]] [1i64, 2, 1] } error: out of bounds

entry checked [n] [d] (xs: [n][d]i32) (picks: []i64) =
  total (map (\p -> let x = map (\j -> xs[p, j]) (iota d) in outer x x) picks)
