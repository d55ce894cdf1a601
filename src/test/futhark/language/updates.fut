-- ==
-- entry: rows
-- input { [[1, 2], [3, 4]] [7, 8] } output { [[7, 0], [8, 4]] }
-- input { [[1, 2], [3, 4]] [7, 8, 9] } error: size
entry rows [n] (xss: *[n][]i32) (column: []i32) =
  let xss[:, 0] = sized n column
  in xss with [0, 1] = 0

-- ==
-- entry: paths
-- input { 1i64 } output { [0, 5] [[0, 0], [0, 9]] 3 }
-- input { 2i64 } error: index 2 is out of bounds
entry paths (i: i64) =
  let state = {cells = replicate 2 {count = 0i32, history = [0i32, 0]}, clock = (1i32, 2i32)}
  let state.cells[i].count = 5
  let state.cells[i].history[i] = 9
  let state = state with clock.1 = 3
  in (map (.count) state.cells, map (.history) state.cells, state.clock.1)

-- ==
-- entry: projection_is_fresh
-- input { [1, 2] } output { [9, 2] [1, 2] }
entry projection_is_fresh (xs: []i32) = (map (.0) (zip xs xs) with [0] = 9, xs)
