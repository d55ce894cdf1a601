def odds = filter (\x -> x % 2 == 1) (iota 6)

-- ==
-- input { 0i64 } output { empty([0][3]i64) }
-- input { 1i64 } output { [[2i64, 6i64, 10i64]] }
def main (n: i64) = tabulate n (\_ -> map2 (+) odds odds)
