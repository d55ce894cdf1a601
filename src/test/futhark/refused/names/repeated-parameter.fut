-- ==
-- error: duplicate parameter `x`

def area (x: f32, y: f32) (x: f32) = x * y
