-- Rows that a branch chooses are built where they are bound for.
-- ==
-- entry: mixed twice updated nested ragged carried
-- random input { [40][9]i32 } auto output

entry mixed (xss: [][]i32) = map (\xs -> if xs[0] > 0 then xs else map (+ 1) xs) xss

entry twice (xss: [][]i32) =
  unzip (map (\xs -> if xs[0] > 0 then let ys = map (* 3) xs in (ys, ys) else (xs, reverse xs)) xss)

entry updated (xss: [][]i32) =
  unzip (map (\xs ->
                let (a, b) = if xs[0] > 0 then (map (* 3) xs, map (+ 1) xs) else (copy xs, rotate 1 xs)
                let first = a[1]
                in (a with [1] = b[0], copy b with [0] = first))
             xss)

entry nested (xss: [][]i32) =
  map (\xs -> if xs[0] > 0 then (if xs[1] > 0 then scan (+) 0 xs else xss[0]) else map (^ 5) xs) xss

entry ragged [n] (xss: [][n]i32) =
  map (\xs -> (if xs[0] > 0 then filter (const true) xs else xs ++ []) :> [n]i32) xss

entry carried (xss: [][]i32) =
  map (\xs -> loop ys = xs for i < 5 do if ys[i] & 1 == 0 then map2 (+) ys (reverse ys) else map (>> 1) (rotate 1 ys)) xss
