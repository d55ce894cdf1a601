-- ==
-- input { [1, 2] [0, 0] } output { [4, 2] }
def main [n] (xs: *[n]i32) (ys: *[n]i32) : [n]i32 =
  (loop (xs, ys) for _ < 2 do (ys with [0] = 2 * xs[0], xs)).0
