-- The range has size n, though n is found to be an i64 only afterwards.
def below n = let xs = 0..<n in (xs, iota n)

-- ==
-- input { 3i64 } output { [0i64, 2i64, 4i64] }
def main (n: i64) = let (xs, ys) = below n in map2 (+) xs ys
