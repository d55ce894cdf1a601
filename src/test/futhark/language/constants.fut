def width : i64 = 2 + 1
def squares = tabulate width (\i -> i * i)
def odd = filter (\x -> x % 2 == 1) (iota 6)
def doubled = map (* 2) odd

-- The table is computed once, though only a function leaves the constant.
def lookup =
  let table = map2 (+) odd doubled
  in \(i: i64) -> table[i]

#[noinline]
def shifted (xs: [width]i64) = map2 (+) xs squares

-- ==
-- input { [1i64, 2i64, 0i64] } output { [1i64, 3i64, 4i64] [9i64, 15i64, 3i64] 3i64 }
-- input { [1i64] } error: size 1 where its type requires 3
def main (xs: [width]i64) = (shifted xs, map lookup xs, length doubled)
