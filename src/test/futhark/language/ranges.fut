-- ==
-- entry: plain
-- input { 2 5 } output { [2, 3, 4] [2, 3, 4, 5] [5, 4, 3] }
-- input { 2 2 } output { empty([0]i32) [2] empty([0]i32) }
-- input { 5 2 } error: the range 5..<2 is invalid
entry plain (a: i32) (b: i32) = (a..<b, a...b, b..>a)

-- ==
-- entry: strided
-- input { -100i8 0i8 127i8 } output { [-100i8, 0i8, 100i8] }
-- input { 9i8 6i8 3i8 } output { [9i8, 6i8, 3i8] }
-- input { 1i8 1i8 3i8 } error: the range 1..1...3 is invalid
-- input { 1i8 0i8 3i8 } error: is invalid
entry strided (a: i8) (b: i8) (c: i8) = a..b...c

-- ==
-- entry: counted
-- input { -5i64 -2i64 5i64 } output { 11i64 4i64 }
-- input { -9223372036854775808i64 -9223372036854775806i64 9223372036854775807i64 } error: invalid

entry counted (from: i64) (second: i64) (to: i64) = (length (from...to), length (from..second..<to))
