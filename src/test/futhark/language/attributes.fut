-- ==
-- input { [1, 2, 3] } output { [2, 4, 6] 6 [3, 2, 1] }
def main [n] (#[unknown(1, a(b))] xs: [n]i32) =
  ( #[sequential] map (* 2) xs
  , #[opaque] #[trace(total)] i32.sum xs
  , scatter (#[scratch] copy xs) (reverse (iota n)) xs
  )
