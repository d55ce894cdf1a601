-- What is hoisted, sunk or dropped must fail when the program does, and only then.

-- ==
-- entry: invariant_check
-- input { 0 empty([0][2]i32) } output { empty([0][2]i32) }
-- input { 0 empty([2][0]i32) } output { empty([2][0]i32) }
-- input { 2 [[4, 6]] } output { [[2, 3]] }
-- input { 0 [[4, 6]] } error: zero
entry invariant_check (d: i32) (xss: [][]i32) = map (map (/ d)) xss

-- ==
-- entry: invariant_loop
-- input { 9i64 empty([0]i32) [1, 2] } output { empty([0]i32) }
-- input { 2i64 [10, 20] [1, 2] } output { [13, 23] }
-- input { 9i64 [10, 20] [1, 2] } error: out of bounds
entry invariant_loop (k: i64) (xs: []i32) (ys: []i32) =
  map (\x -> x + (loop s = 0 for j < k do s + ys[j])) xs

-- The first index vouches for the array not being empty, but only inside the loop.
-- ==
-- entry: varying_check
-- input { [1i64] [5, 7] } output { [17] }
-- input { [0i64] empty([0]i32) } error: out of bounds
entry varying_check [n] (is: []i64) (ys: [n]i32) =
  map (\i -> ys[i] + (loop s = 0 for _ < n do s + ys[0])) is

-- ==
-- entry: wrapping
-- input { 0i64 [1, 2] } output { 2 }
-- input { 9223372036854775807i64 [1, 2] } error: out of bounds
entry wrapping [n] (i: i64) (xs: [n]i32) = if i >= 0 && i + 1 < n then xs[i + 1] else 0

-- ==
-- entry: coerced_rows
-- input { 2i64 [[1, 2]] } output { 2 }
-- input { 5i64 [[1, 2]] } error: size
entry coerced_rows (m: i64) (xss: [][]i32) = (map (\xs -> xs :> [m]i32) xss)[0, m - 1]

-- ==
-- entry: partly_read
-- input { [1, 2] } output { 1 }
-- input { [1, -2] } error: [Aa]ssert
entry partly_read (xs: []i32) = (map (\x -> assert (x > 0) x) xs)[0]

-- Both arms fold to 0, but one of them fails first.
-- ==
-- entry: certain_failure
-- input { false } output { 0 }
-- input { true } error: negative
entry certain_failure (b: bool) = if b then 2 ** (-1) else 0i32

-- After the coercion the index no longer varies, but only the check of the varying one guards it.
-- ==
-- entry: coerced_index
-- input { 1i64 [1i64] [5, 7] } output { [14] }
-- input { 9000000000i64 [1i64] [5, 7] } error: size
entry coerced_index [n] (m: i64) (ks: []i64) (ys: [n]i32) =
  map (\k ->
         let first = ys[k]
         let _ = iota k :> [m]i64
         in first + (loop s = 0 for j < n - 1 do s + ys[k] * i32.i64 (j + 1)))
      ks

-- ==
-- entry: comes_to_rest
-- input { 127i8 [100i64, 5i64, 1000000i64] } output { [6i64, 5i64, 7i64] [3i8, -1i8, 16i8] }
-- input { 2i8 [100i64] } output { [25i64] [1i8] }
-- input { -1i8 [100i64] } output { [100i64] [-1i8] }
entry comes_to_rest (turns: i8) (xs: []i64) =
  let halve x =
    loop (x, last) = (x, -1) for i < turns do if x < 10 then (x, last) else (x / (x / x + 1), i)
  in unzip (map halve xs)
