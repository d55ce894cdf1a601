type option 't = #none | #some t

def first [n] 't (p: t -> bool) (xs: [n]t) : option t =
  let earlier (a: option t) b = match a case #none -> b case _ -> a
  in reduce earlier #none (map (\x -> if p x then #some x else #none) xs)

-- ==
-- entry: array_payload
-- input { [[1, 2], [3, 4], [5, 6]] } output { [3, 4] }
-- input { [[1, 2]] } output { [-1, -1] }
entry array_payload [m] (xss: [][m]i32) =
  match first (\xs -> xs[0] > 1) xss
  case #some xs -> xs
  case #none -> replicate m (-1)

-- ==
-- entry: nested
-- input { [-1, 0, 1, 2] } output { [10, 20, 30, 2] }
entry nested (xs: []i32) =
  let wrap x : option (i32, bool) = if x == 0 then #none else #some (x, x == 1)
  in map (\x -> match wrap x
                case #some (-1, _) -> 10
                case #none -> 20
                case #some (_, true) -> 30
                case #some (y, false) -> y)
         xs

-- ==
-- entry: units
-- input { 3i64 } output { 3i64 6i64 }
entry units n =
  let (nothing, _) = unzip (tabulate n (\i -> ((), i)))
  in (length nothing, length (nothing ++ nothing))
