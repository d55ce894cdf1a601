-- Points that make arrays of different sizes: all short, and short among long.
-- ==
-- entry: mapped reduced scanned grown nested
-- input { empty([0]i64) } auto output
-- input { [0i64, 1i64, 5i64, 33i64] } auto output
-- input { [3i64, 2048i64, 0i64, 2049i64, 9000i64, 7i64] } auto output

def work (n: i64) = let xs = scan (+) 0 (iota n) in i64.sum (map2 (^) xs (reverse xs))

entry mapped (ns: []i64) = map (\n -> [work n, n]) ns
entry reduced (ns: []i64) = i64.sum (map work ns)
entry scanned (ns: []i64) = scan (+) 0 (map work ns)

entry grown (ns: []i64) =
  map (\n -> i64.sum (loop xs = [n] while length xs < n do if n % 2 == 0 then xs ++ xs else xs ++ [1] ++ xs)) ns

entry nested (ns: []i64) = map (\n -> i64.sum (tabulate 3 (\k -> work (n + k)))) ns
