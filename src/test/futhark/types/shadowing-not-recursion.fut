-- As a recursive call, the inner `scale` would be ill typed.
def scale (factor: i32) (x: i32) = factor * x

module pairs = {
  def scale (x: i32, y: i32) = (scale 2 x, scale 3 y)
}

-- ==
-- input { 5 } output { 10 15 }
def main (x: i32) = pairs.scale (x, x)
