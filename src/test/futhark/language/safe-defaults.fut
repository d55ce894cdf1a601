-- `#[unsafe]` keeps the checks that guard memory.
-- ==
-- entry: unchecked
-- input { [1, 2] 1i64 } output { [3, 4] }
-- input { [1, 2] 2i64 } error: out of bounds

entry unchecked (xs: []i32) (i: i64) = map (\x -> #[unsafe] x + xs[i]) xs

-- `#[scratch]` shows nothing that memory held before.
-- ==
-- entry: scratch
-- input { [5, 6, 7] } output { [0, 18, 0] }

entry scratch (xs: []i32) = scatter (#[scratch] copy xs) [1] [i32.sum (opaque (map (+ 0) xs))]

-- A product keeps every bit of an `f32`.
-- ==
-- entry: precise
-- input { 64i64 } output { 0i64 }

entry precise (n: i64) =
  let odd = 1 + f32.epsilon
  let a = opaque (replicate n (replicate n odd))
  let identity = opaque (tabulate_2d n n (\i j -> f32.bool (i == j)))
  let product = map (\row -> map (\column -> f32.sum (map2 (*) row column)) (transpose identity)) a
  in length (filter (!= odd) (flatten product))
