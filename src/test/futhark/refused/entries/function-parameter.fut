-- ==
-- error: cannot take or give functions

entry at_zero (f: f32 -> f32) = f 0
