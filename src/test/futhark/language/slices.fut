-- ==
-- entry: slice
-- input { [0, 1, 2, 3, 4] 1i64 4i64 2i64 } output { [1, 3] }
-- input { [0, 1, 2, 3, 4] 4i64 -1i64 -3i64 } output { [4, 1] }
-- input { [0, 1, 2, 3, 4] 0i64 5i64 9223372036854775807i64 } output { [0] }
-- input { [0, 1, 2, 3, 4] 5i64 5i64 1i64 } output { empty([0]i32) }
-- input { [0, 1, 2, 3, 4] 0i64 6i64 1i64 } error: slice 0:6:1 is out of bounds
-- input { [0, 1, 2, 3, 4] 3i64 1i64 1i64 } error: slice 3:1:1 is out of bounds
-- input { [0, 1, 2, 3, 4] 1i64 -9223372036854775808i64 1i64 } error: out of bounds
-- input { [0, 1, 2, 3, 4] 0i64 1i64 0i64 } error: stride of 0
entry slice (xs: []i32) i j s = xs[i:j:s]

-- ==
-- entry: defaults
-- input { [0, 1, 2, 3, 4] 2i64 } output { [0, 2, 4] [2, 3, 4] [0, 1] [2, 1, 0] }
-- input { [0, 1, 2, 3, 4] 0i64 } error: stride of 0
entry defaults (xs: []i32) k = (xs[::k], xs[k:], xs[:k], xs[k::-1])

-- ==
-- entry: mixed
-- input { [[1, 2, 3], [4, 5, 6]] 1i8 } output { [2, 5] [6, 5, 4] }
-- input { [[1, 2, 3], [4, 5, 6]] 3i8 } error: index 3 is out of bounds for dimension 2
-- input { [[1, 2, 3], [4, 5, 6]] -1i8 } error: index -1 is out of bounds
entry mixed (xss: [][]i32) (i: i8) = (xss[:, i], xss[1, ::-1])
