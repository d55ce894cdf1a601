-- ==
-- error: not allowed for the result of a branch

def pick (odd: bool) = if odd then f32.sin else f32.cos
