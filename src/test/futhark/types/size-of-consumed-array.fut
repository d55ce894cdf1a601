-- The size of `row` is what xs[0] was, before the update.
def first_many (xs: []i64) = iota xs[0]

-- ==
-- input { [2i64] 0i64 } output { [5i64] empty([0][2]i64) }
-- input { [2i64] 1i64 } output { [5i64] [[0i64, 1i64]] }
def main (xs: *[]i64) (n: i64) =
  let row = first_many xs
  let xs[0] = 5
  in (xs, tabulate n (\_ -> row))
