-- Sizes that overflow, and sizes that are spelt alike but come out different.

-- ==
-- entry: flat
-- input { 3i64 } output { 9i64 }
-- compiled input { 4294967296i64 } error: more than a size can count
-- compiled input { 3037000500i64 } error: more than a size can count
#[noinline]
def rows (k: i64) = length (flatten (replicate k (replicate k (replicate 0 true))))

entry flat = rows

-- ==
-- entry: joined
-- input { 3i64 } output { 6i64 }
-- compiled input { 4611686018427387904i64 } error: more than a size can count
entry joined (k: i64) = let xs = replicate k (replicate 0 true) in length (xs ++ xs)
