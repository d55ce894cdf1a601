-- ==
-- error: `dot`, as it uses itself

def dot [n] (xs: [n]i32) (ys: []i32) : i32 =
  if n == 0 then 0 else dot (tail xs) ys + i32.sum (map2 (*) xs ys)
