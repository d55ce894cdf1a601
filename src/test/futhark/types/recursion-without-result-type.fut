def evens [n] (xs: [n]i32) = if n <= 1 then copy xs else [xs[0]] ++ evens (drop 2 xs)

-- ==
-- input { [1, 2, 3, 4, 5] } output { [1, 3, 5] }
def main (xs: []i32) = evens xs
