-- ==
-- error: its result must not be or hold a function

def power (n: i32) : f32 -> f32 = \x -> if n == 0 then 1 else x * power (n - 1) x
