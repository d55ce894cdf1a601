def halves [n] (xs: [n]i32) : ?[k].([k]i32, [n - k]i32) =
  let cuts = [n / 2]
  in (xs[:cuts[0]], xs[cuts[0]:])

-- ==
-- input { [1, 2, 3] } output { [1] [2, 3] }
def main (xs: []i32) = halves xs
