-- ==
-- error: must pass on its function parameters unchanged

def deepen (n: i32) (f: f32 -> f32) : f32 = if n == 0 then f 1 else deepen (n - 1) (f >-> f)
