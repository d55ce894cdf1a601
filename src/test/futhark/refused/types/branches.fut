-- ==
-- error: this branch, like those before it, should be `f32`, but is `bool`

def main (x: f32) = if x > 0 then x else false
