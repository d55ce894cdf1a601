type~ maybe = #some ([]i64) | #none

-- ==
-- input { true } output { 2i64 }
-- input { false } output { 3i64 }
def main (short: bool) =
  let found = if short then #some (iota 2) else #some (iota 3)
  in match found : maybe
     case #some xs -> length xs
     case #none -> 0
