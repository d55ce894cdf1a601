type shape = #dot | #bar f32 | #box i32 i32

def shape (kind: i32) (x: i32) : shape =
  match kind
  case 0 -> #dot
  case 1 -> #bar (f32.i32 x)
  case _ -> #box x 1

-- ==
-- entry: sums
-- input { [0, 1, 1, 2, 2] [0, 1, 1, 1, 2] [5, 5, 6, 5, 5] } output { [true, true, false, false, true] false }
entry sums [n] (as: [n]i32) (bs: [n]i32) (xs: [n]i32) =
  let left = map (\a -> shape a 5) as
  let right = map2 shape bs xs
  in (map2 (==) left right, left == right)

-- ==
-- entry: arrays
-- input { [[1.0, 2.0]] [[1.0, 2.0]] } output { true false }
-- input { [[1.0, 2.0]] [[1.0, 3.0]] } output { false true }
-- input { [[f64.nan]] [[f64.nan]] } output { false true }
-- input { empty([0][2]f64) empty([0][2]f64) } output { true false }
entry arrays [n] [m] (a: [n][m]f64) (b: [n][m]f64) = (a == b, {a, c = ()} != {a = b, c = ()})
