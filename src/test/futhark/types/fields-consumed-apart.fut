type pair = {left: [2]i32, right: [2]i32}

-- Consuming one field leaves the others usable.
-- ==
-- input { 7 } output { [7, 2] [3, 4] }
def main (x: i32) =
  let p: pair = {left = [1, 2], right = [3, 4]}
  let left = p.left with [0] = x
  in (left, p.right)
