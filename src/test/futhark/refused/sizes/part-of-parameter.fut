-- ==
-- error: depends on `rows`, which a caller cannot know

def corner (rows: i64, _: i64) (xs: [rows]f32) = xs[0]
