def gcd (a: i32) (b: i32) : i32 = if b == 0 then a else gcd b (a % b)

def repeat (f: i32 -> i32) (times: i32) (x: i32) : i32 =
  if times == 0 then x else repeat f (times - 1) (f x)

def sort [n] (xs: [n]i32) : []i32 =
  if n <= 1
  then xs
  else let (low, high) = partition (< xs[0]) (tail xs)
       in sort low ++ [xs[0]] ++ sort high

-- ==
-- entry: scalars
-- input { [12, 35, 7] } output { [6, 7, 7] }
entry scalars = map (gcd 42)

-- ==
-- entry: closures
-- input { [2, 3] } output { 8 81 }
entry closures (xs: []i32) = (repeat (* xs[0]) 3 1, repeat (* xs[1]) 4 1)

-- ==
-- entry: arrays
-- input { [3, 1, 4, 1, 5, 2] } output { [1, 1, 2, 3, 4, 5] }
entry arrays (xs: []i32) = sort xs

def table = map i32.i64 (filter (> 0) (iota 4))
def visit (node: {next: i64 -> i32, weights: []i32}) = node.next 0 + node.weights[1]

def walk (f: i64 -> i32) (i: i64) : i32 =
  if i < 0 then 0 else visit {next = \j -> walk f (i - 1 - j) + f i, weights = table}

-- The cycle runs through another function, which must pass on what `f` captures.
-- ==
-- entry: indirect
-- input { [4, 5, 6] } output { 21 }
entry indirect (xs: []i32) = walk (\i -> xs[i]) 2
