-- ==
-- error: `n` is not a dimension of any array

type^ source = ?[n].i64 -> [n]f32
