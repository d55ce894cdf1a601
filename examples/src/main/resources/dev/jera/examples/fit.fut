-- A network with one hidden layer, fitted to a curve by gradient descent.

-- Each row holds one hidden unit's slope, offset and weight.
def predict (units: [][3]f32) (x: f32) = f32.sum (map (\u -> u[2] * f32.tanh (u[0] * x + u[1])) units)

entry error [n] (xs: [n]f32) (ys: [n]f32) (units: [][3]f32) : f32 =
  f32.sum (map2 (\x y -> (predict units x - y) ** 2) xs ys) / f32.i64 n

entry start (count: i64) : [count][3]f32 =
  tabulate count (\k -> [2, 4 * f32.i64 k / f32.i64 count - 2, 0])

entry descend [n] [count] (xs: [n]f32) (ys: [n]f32) (rate: f32) (units: [count][3]f32) : [count][3]f32 =
  map2 (map2 (\parameter slope -> parameter - rate * slope)) units (vjp (error xs ys) units 1)
