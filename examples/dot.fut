-- The dot product of two vectors.
-- ==
-- input { [1f32, 2, 3] [4f32, 5, 6] } output { 32f32 }
-- "a million" compiled random input { [1000000]f32 [1000000]f32 } auto output

def main [n] (xs: [n]f32) (ys: [n]f32) : f32 = f32.sum (map2 (*) xs ys)
