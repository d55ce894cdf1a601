-- ==
-- input { [1, 2] } output { 6 [1, 2] }
def main (xs: []i32) =
  let (total, _) = loop (total, ys: *[]i32) = (0, xs) for _ < 2 do (total + i32.sum ys, copy ys)
  in (total, xs)
