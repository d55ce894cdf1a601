-- The gradient by matrices that all points share, at numbers of points around a tile.
-- ==
-- random input { [2][3][3]f64 [0][3]f64 } output { true }
-- random input { [2][3][3]f64 [1][3]f64 } output { true }
-- random input { [1][2][2]f64 [256][2]f64 } output { true }
-- random input { [3][5][5]f64 [601][5]f64 } output { true }
-- random input { [1][2][2]f64 [4500][2]f64 } output { true }

def loss [k] [n] [d] (points: [n][d]f64) (matrices: [k][d][d]f64) =
  let spread point matrix =
    let centred = map2 (-) point matrix[0]
    in f64.sum (map (\row -> f64.sum (map2 (*) row centred) ** 2) matrix)
  in f64.sum (map (\point -> f64.log (1 + f64.sum (map (spread point) matrices))) points)

def main [k] [n] [d] (matrices: [k][d][d]f64) (points: [n][d]f64) =
  let gradient = vjp (loss points) matrices 1
  let unit a b c = tabulate_3d k d d (\i j l -> f64.bool (i == a && j == b && l == c))
  let agrees a b c =
    let slope = jvp (loss points) matrices (unit a b c)
    in f64.abs (slope - gradient[a, b, c]) <= 1e-9 * (1 + f64.abs slope)
  in and (flatten_3d (tabulate_3d k d d agrees))
