def dot [n] (xs: [n]f32) (ys: [n]f32) = f32.sum (map2 (*) xs ys)

def relu (x: f32) = f32.max 0 x

def sigmoid (x: f32) = 1 / (1 + f32.exp (-x))
