-- ==
-- entry: assertion
-- input { 1 } output { 2 }
-- input { 0 } error: the assertion is false: x > 0
entry assertion (x: i32) = assert (x > 0) x + 1

-- ==
-- entry: hole
-- input { true } output { [1] }
-- input { false } error: a hole was reached
entry hole b : [1]i32 = if b then [1] else ??? 1i32

-- A failure inside the prelude is reported where the program called it.
-- ==
-- entry: located
-- input { empty([0]i32) } error: failures.fut:17:
entry located (xs: []i32) = head xs

-- `unsafe` drops assertions, but not what guards memory.
-- ==
-- entry: unsafe
-- input { [5] 0i64 } output { 5 }
-- input { [5] 1i64 } error: index 1 is out of bounds
entry unsafe (xs: []i32) (i: i64) = #[unsafe] assert false xs[i]

-- ==
-- entry: thrown_away
-- input { 1 } output { 1 }
-- input { -1 } error: x > -1
entry thrown_away (x: i32) =
  let _ = if x == 0 then () else assert (x > 1) ()
  in assert (x > -1) x
