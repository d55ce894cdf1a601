-- ==
-- error: no case matches `\(#right, true\)`

def turn (side: #left | #right) (fast: bool) : i32 =
  match (side, fast)
  case (#left, _) -> 1
  case (_, false) -> 2
