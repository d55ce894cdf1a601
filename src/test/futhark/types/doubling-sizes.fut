-- Written out, the last size would have a million terms.
def quadruple [n] (xs: [n]()) = xs ++ xs ++ xs ++ xs

-- ==
-- input { 0i64 } output { 0i64 }
def main (n: i64) =
  let xs = replicate n () |> quadruple |> quadruple |> quadruple |> quadruple |> quadruple
  in xs |> quadruple |> quadruple |> quadruple |> quadruple |> quadruple |> length
