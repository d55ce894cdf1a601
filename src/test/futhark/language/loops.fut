-- ==
-- entry: forms
-- input { 5i8 [1, 2, 3] } output { 10i8 123 128 }
-- input { 0i8 empty([0]i32) } output { 0i8 0 128 }
entry forms (n: i8) (xs: []i32) =
  ( loop total = 0 for i < n do total + i
  , loop digits = 0 for x in xs do digits * 10 + x
  , let power = 1i32 in loop power while power < 100 do power * 2
  )

-- ==
-- entry: growing
-- input { 3 } output { [1, 1, 0, 1, 0, 1] 4i64 }
-- input { -1 } output { empty([0]i32) 4i64 }
entry growing (n: i32) =
  ( loop xs = [] for i < n do xs ++ [i32.bool (i == 0), 1]
  , length (loop ys = [0i32] while length ys < 3 do ys ++ ys)
  )
