-- ==
-- error: which is not a dimension of any argument

entry side [n] (_: [n * n]f32) = n
