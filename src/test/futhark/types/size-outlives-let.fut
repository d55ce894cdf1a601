-- No array has the size m, so the rows of the empty result need it kept.
-- ==
-- input { 2i64 empty([0]i32) } output { empty([0][3]i32) }
def main (n: i64) (xs: []i32) = map (let (m, _) = (n + 1, n) in \x -> replicate m x) xs
