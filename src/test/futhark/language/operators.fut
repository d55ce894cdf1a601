def (a: i32) +^ (b: i32) = a * 10 + b
def (<|>) 't (a: t) (b: t) = [a, b]
def minus (a: i32) b = a - b

-- ==
-- entry: precedence
-- input { 3 } output { [14, 9, 64, 16, 1, 3126, -4] true }
entry precedence (x: i32) =
  ([2 + x * 4, -x ** 2, 2 ** x ** 2, 1 << x + 1, x `minus` 1 + 1, x +^ 1 +^ 2 +^ 2 * x, !x], x & 1 == 1)

-- ==
-- entry: sections
-- input { 7 } output { [3, 2, 6, 14] [7, 1] 8 }
entry sections (x: i32) =
  ( [(10 -) x, (/ 3) x, (`minus` 1) x, (i32.+) x x]
  , x <|> 1
  , (.a.1) {a = (0, x)} + (.[1]) [0, 1]
  )

-- ==
-- entry: rounding
-- input { -7 2 } output { [-4, 1, -3, -1] }
-- input { 7 -2 } output { [-4, -1, -3, 1] }
-- input { 1 0 } error: division by zero
entry rounding (x: i32) (y: i32) = [x / y, x % y, x // y, x %% y]

-- ==
-- entry: power
-- input { 2 10 } output { 1024 }
-- input { 2 -1 } error: negative power -1
entry power (x: i32) (y: i32) = x ** y

-- ==
-- entry: short_circuit
-- input { 0 } output { false true }
-- input { 2 } output { true false }
entry short_circuit (x: i32) = (x != 0 && 10 / x == 5, x == 0 || 10 / x == 4)

-- ==
-- entry: last_lambda
-- input { 3i64 } output { [0i64, 1i64, 4i64] }
entry last_lambda n = tabulate n \i -> i * i
