-- Gradients by a vector that a shared matrix then multiplies. The product can leave the sum over
-- the points only where nothing but linear steps lie between the two.
-- ==
-- entry: shifted bent scaled stacked
-- random input { [3][3]f64 [3]f64 [0][3]f64 } output { true }
-- random input { [1][1]f64 [1]f64 [1][1]f64 } output { true }
-- random input { [4][9]f64 [9]f64 [300][9]f64 } output { true }
-- random input { [9][4]f64 [4]f64 [300][4]f64 } output { true }

def times matrix vector = map (\row -> f64.sum (map2 (*) row vector)) matrix

def energy vector = f64.sum (map (\x -> f64.sin x * x) vector)

def agrees [d] (loss: [d]f64 -> f64) (at: [d]f64) =
  let gradient = vjp loss at 1
  let slope j = jvp loss at (tabulate d (\i -> f64.bool (i == j)))
  in and (tabulate d (\j -> f64.abs (slope j - gradient[j]) <= 1e-9 * (1 + f64.abs (slope j))))

def total f points = f64.sum (map (f >-> energy) points)

entry shifted [m] [d] (matrix: [m][d]f64) (centre: [d]f64) (points: [][d]f64) =
  agrees (\c -> total (\point -> times matrix (map2 (\x y -> (x - y) / 3) point c)) points) centre

entry bent [m] [d] (matrix: [m][d]f64) (centre: [d]f64) (points: [][d]f64) =
  agrees (\c -> total (\point -> times matrix (map f64.cos (map2 (-) point c))) points) centre

entry scaled [m] [d] (matrix: [m][d]f64) (centre: [d]f64) (points: [][d]f64) =
  agrees (\c -> total (\point -> times matrix (map2 (*) point c)) points) centre

entry stacked [m] [d] (matrix: [m][d]f64) (centre: [d]f64) (points: [][d]f64) =
  let layers c point = times (transpose matrix) (times matrix (map2 (+) point c))
  in agrees (\c -> total (layers c) points) centre

-- With no points, not even an infinite matrix has a part in the gradient.
-- ==
-- entry: gradient
-- input { [[f64.inf, 1.0], [2.0, f64.nan]] [1.0, 2.0] empty([0][2]f64) } output { [0.0, 0.0] }

entry gradient [d] (matrix: [][d]f64) (centre: [d]f64) (points: [][d]f64) =
  vjp (\c -> total (\point -> times matrix (map2 (-) point c)) points) centre 1
