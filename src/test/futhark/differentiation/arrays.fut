-- Reverse mode against forward mode, for each way that an adjoint travels.
-- ==
-- entry: stencil gather product softmax recurrence bins in_place growing
-- random input { [1]f64 } output { true }
-- random input { [5]f64 } output { true }
-- random input { [67]f64 } output { true }

def agrees [n] (f: [n]f64 -> f64) (xs: [n]f64) =
  let forward = tabulate n (\i -> jvp f xs (tabulate n (\j -> f64.bool (i == j))))
  in and (map2 (\a b -> f64.abs (a - b) <= 1e-9 * (1 + f64.abs a)) forward (vjp f xs 1))

def weigh [n] (ys: [n]f64) = f64.sum (map2 (\i y -> f64.sin (f64.i64 i + y)) (iota n) ys)

entry stencil [n] (xs: [n]f64) =
  let at ys i = if i < 0 || i >= n then 0 else ys[i]
  in agrees (\ys -> weigh (tabulate n (\i -> at ys (i - 1) * ys[i] - at ys (i + 1)))) xs

entry gather [n] (xs: [n]f64) = agrees (\ys -> weigh (tabulate n (\i -> ys[i * i % n] * ys[0]))) xs

entry product [n] (xs: [n]f64) =
  let f ys =
    let a = map (\y -> map (\z -> y - z * z) ys[:i64.min n 5]) ys
    in weigh (flatten (map (\p -> map (\q -> f64.sum (map2 (*) p q)) (transpose a)) (transpose a)))
  in agrees f xs

entry softmax (xs: []f64) =
  let f ys =
    let weights = map (\y -> f64.exp (y - f64.maximum ys)) ys
    in weigh (map (/ f64.sum weights) weights)
  in agrees f xs

entry recurrence (xs: []f64) =
  let compose (a: f64, b: f64) (c, d) = (a * c, b * c + d)
  in agrees (\ys -> weigh (map (.1) (scan compose (1, 0) (zip ys (reverse ys))))) xs

entry bins [n] (xs: [n]f64) =
  let is = tabulate n (\i -> i % 5 - 1)
  let f ys =
    weigh (hist (*) 1 3 is ys) + weigh (hist f64.min 2 3 is ys)
    + weigh (hist (\a b -> a + b - a * b) 0 3 is ys) + weigh (scatter (copy ys) [n - 1, -1] [ys[0] * 2, 1])
  in agrees f xs

entry in_place [n] (xs: [n]f64) =
  agrees (\ys -> weigh (loop zs = copy ys for i < 3 * n do zs with [i % n] = f64.cos (zs[i * 2 % n] + ys[0]))) xs

entry growing (xs: []f64) =
  agrees (\ys -> weigh (loop zs = ys while length zs < 100 do map f64.sin zs ++ [f64.sum zs] ++ ys)) xs

-- An index that is never used need not be in range.
-- ==
-- entry: unreached
-- input { [1.0, 2] 0i64 1000000000i64 } output { [0.0, 0] }
-- input { [1.0, 2] 3i64 1i64 } output { [0.0, 3] }

entry unreached (xs: []f64) (count: i64) (k: i64) =
  vjp (\ys -> f64.sum (tabulate count (\i -> f64.i64 i * ys[k]))) xs 1

-- Second derivatives are right where a factor is zero.
-- ==
-- entry: hessian
-- input { [0.0, 2, 0, 5] } output { [0.0, 0, 10, 0] [0.0, 0, 10, 0] }

entry hessian (xs: [4]f64) =
  let row f = jvp (\ys -> vjp f ys 1) xs [1, 0, 0, 0]
  in (row f64.product, row (\ys -> (hist (*) 1 1 (rep 0) ys)[0]))

-- A loop that updates a large array saves only what it overwrites.
-- ==
-- entry: long_loop
-- input { 200000i64 } output { 1.0 }

entry long_loop (n: i64) =
  vjp (\x -> last (loop ys = replicate n x for i < n - 1 do ys with [i + 1] = ys[i] + 1)) 1f64 1

-- ==
-- entry: accumulators
-- random input { [7]f64 } output { true true }

entry accumulators [n] (xs: [n]f64) =
  let write (ys: [n]f64) (bins: *intrinsics.acc ([n]f64)) i =
    intrinsics.acc_write bins (2 * i - 1) (ys[i] * ys[0])
  in ( agrees (\ys -> weigh (intrinsics.scatter_stream (copy ys) (write ys) (iota n))) xs
     , agrees (\ys -> weigh (intrinsics.hist_stream (copy ys) (+) 0 (write ys) (map (% 3) (iota n)))) xs
     )

-- Of equal extremes, the first takes the derivative. A bin's own value comes first of all.
-- ==
-- entry: ties
-- input { [1.0, 3, 3] } output { [0.0, 1, 0] 20.0 [1.0, 1, 0] }

entry ties (xs: [3]f64) =
  ( vjp f64.maximum xs 1
  , jvp f64.maximum xs [10, 20, 30]
  , vjp (\ys -> reduce_by_index [ys[0], 5] f64.min f64.inf [0, 1, 1] [1, ys[1], ys[2]]) xs [1, 1]
  )

-- A value that its own writer replaces has no part in the result.
-- ==
-- entry: written_twice
-- input { [1f64, 2] } output { [5f64, 5] }

entry written_twice [n] (xs: [n]f64) =
  let twice (ys: [n]f64) (bins: *intrinsics.acc ([]f64)) (i: i64) =
    intrinsics.acc_write (intrinsics.acc_write bins i ys[i]) i (5 * ys[i])
  in vjp (\ys -> f64.sum (intrinsics.scatter_stream (replicate n 0) (twice ys) (iota n))) xs 1
