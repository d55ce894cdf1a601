-- Each operation's derivative, in both modes, against a finite difference.
-- ==
-- entry: unary binary
-- input { [0.2, 0.45, 0.8] } output { true }

def agrees (f: f64 -> f64) (x: f64) =
  let slope = (f (x + 1e-6) - f (x - 1e-6)) / 2e-6
  in all (\d -> f64.abs (d - slope) < 1e-6 * (1 + f64.abs slope)) [jvp f x 1, vjp f x 1]

def in_both (f: f64 -> f64 -> f64) (x: f64) = agrees (f 1.37) x && agrees (\y -> f y (-0.3)) x

entry unary (xs: []f64) =
  let each x =
    f64.([ agrees sqrt x, agrees cbrt x, agrees exp x, agrees log x, agrees log2 x, agrees log10 x
         , agrees log1p x, agrees sin x, agrees cos x, agrees tan x, agrees asin x, agrees acos x
         , agrees atan x, agrees sinh x, agrees cosh x, agrees tanh x, agrees asinh x
         , agrees acosh (x + 1), agrees atanh x, agrees gamma x, agrees lgamma (x - 3)
         , agrees erf x, agrees erfc x, agrees abs (-x), agrees floor x, agrees (\y -> ldexp y 3) x
         , agrees (\y -> fma y y y) x, agrees (\y -> jvp lgamma y 1) x
         ])
  in and (flatten (map each xs))

entry binary (xs: []f64) =
  let each x =
    f64.([ in_both (/) x, in_both (%) x, in_both (**) x, in_both atan2 x, in_both hypot x
         , in_both min x, in_both max x, in_both copysign x
         ])
  in and (flatten (map each xs))

-- The branch that is not taken adds nothing, even where its derivative is infinite.
-- ==
-- entry: guarded
-- input { [0.0, 4, -1] } output { [0.0, 0.25, 0] }

entry guarded (xs: []f64) = vjp (map (\x -> if x > 0 then f64.sqrt x else 0) >-> f64.sum) xs 1

-- ==
-- entry: recursive
-- input { 2.0 5 } output { 80.0 80.0 160.0 }

def power (x: f64) (n: i32) : f64 = if n == 0 then 1 else x * power x (n - 1)

entry recursive (x: f64) (n: i32) =
  let f y = power y n
  in (jvp f x 1, vjp f x 1, jvp (\y -> vjp f y 1) x 1)

-- ==
-- entry: custom
-- input { 3.0 } output { 9.0 200.0 12.0 }

def square = with_vjp (\(x: f64) -> x * x) (\_ adjoint -> 100 * adjoint)

entry custom (x: f64) = (square x, vjp (\y -> 2 * square y) x 1, jvp (\y -> 2 * square y) x 1)

-- ==
-- entry: by_exponent
-- input { 3f64 2 } output { 8.317766f64 }

entry by_exponent (x: f64) (e: i32) = jvp (f64.ldexp x) e 1
