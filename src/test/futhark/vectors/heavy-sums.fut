-- Sums of floats that cross the lanes one by one, at lengths where the last strip overlaps. The
-- terms are whole numbers, so a term that is lost or counted twice shows.
-- ==
-- entry: heavy
-- input { 0i64 } output { 0.0 }
-- input { 7i64 } output { 44800.0 }
-- input { 17i64 } output { 244800.0 }
-- input { 1003i64 } output { 805609600.0 }

entry heavy (n: i64) =
  let ones = opaque (replicate 40 (replicate 40 1f64))
  in f64.sum (tabulate n (\i -> f64.sum (map (\row -> f64.sum (map (* f64.i64 (i + 1)) row)) ones)))

-- ==
-- entry: latest
-- input { 7i64 } output { 6f32 28f32 }
-- input { 37i64 } output { 36f32 703f32 }
-- input { 1003i64 } output { 1002f32 503506f32 }

entry latest (n: i64) =
  reduce (\(a, s) (b, t) -> (if b < 0 then a else b, s + t))
         (-1, 0)
         (tabulate n (\i -> (f32.i64 i, f32.i64 (i + 1))))
