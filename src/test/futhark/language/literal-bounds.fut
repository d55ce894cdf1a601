-- Indexing a short literal becomes a choice between its elements, which must keep its check.
-- ==
-- input { 0i64 } output { 50i64 }
-- input { 3i64 } error: index 3 is out of bounds

def main (k: i64) = i64.sum (tabulate 50 (\i -> [1, 2][i64.bool (i == 7) * k]))
