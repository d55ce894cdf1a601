-- Reductions of rows by operators that work element by element.
-- ==
-- entry: sums ordered computed planes
-- random input { [300][2][9]i32 } auto output
-- random input { [3][2][0]i32 } auto output

entry sums [k] (xs: [][2][k]i32) = reduce (map2 (+)) (replicate k 0) xs[:, 1]

entry ordered [k] (xs: [][2][k]i32) =
  let compose (a: i32, b: i32) (c, d) = (a * c, b * c + d)
  in unzip (reduce (map2 compose) (replicate k (1, 0)) (map (\x -> zip (map (| 1) x[0]) x[1]) xs))

entry computed [k] (xs: [][2][k]i32) =
  map (\half -> reduce (map2 i32.max) (replicate k i32.lowest) (map (scan (+) 0) half)) (transpose xs)

entry planes [k] (xs: [][2][k]i32) = reduce (map2 (map2 (^))) (replicate 2 (replicate k 0)) xs

-- A map that reads down the columns, and one whose short rows are only transposed.
-- ==
-- entry: across
-- random input { [2][37][5]i32 } auto output
-- random input { [3][3][70]i32 } auto output
-- random input { [1][0][4]i32 } auto output

entry across (xsss: [][][]i32) =
  ( map (\xss -> map (map (+ 1)) (transpose xss)) xsss
  , transpose (map (\xss -> let total = i32.sum (flatten xss) in [total, total * 2, 7]) xsss)
  )
