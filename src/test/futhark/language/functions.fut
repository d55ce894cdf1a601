def twice '^a (f: a -> a) (x: a) : a = f (f x)

#[noinline]
def total [n] (weight: i64 -> i32) (xs: [n]i32) = i32.sum (map2 (\i x -> weight i * x) (iota n) xs)

def counter (start: i32) = {next = (+ start), label = start}

-- ==
-- entry: captured
-- input { [1, 2, 3] [10, 20, 30] } output { 140 28 }
entry captured [n] (xs: [n]i32) (weights: [n]i32) =
  let weight i = weights[i]
  let halves (i: i64) = total weight xs / weights[i] + xs[i]
  in (total weight xs, halves 0 + halves 1 + 4)

-- ==
-- entry: returned
-- input { 3 } output { 13 3 }
entry returned x =
  let c = counter x
  in (twice twice c.next 1, c.label)

def sum = reduce (+) 0i32

-- ==
-- entry: point_free
-- input { [1, -2, 3] } output { 4 }
entry point_free (xs: []i32) = xs |> filter (> 0) |> sum

-- ==
-- entry: local_polymorphism
-- input { 2i64 } output { [true, true] [[1], [1]] }
entry local_polymorphism n =
  let many 't (x: t) = replicate n x
  in (many true, many [1i32])
