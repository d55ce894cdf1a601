-- A GPU has hardware for `f32.exp`, so its whole range is checked on every back end.
-- ==
-- entry: accurate
-- input { 40000i64 } output { true }

-- ==
-- entry: limits
-- input { [f32.inf, -f32.inf, 0f32, -0f32, 89f32, -105f32, 1e30f32, -1e30f32, f32.nan] }
-- output { [f32.inf, 0f32, 1f32, 1f32, f32.inf, 0f32, f32.inf, 0f32, f32.nan] }

def ulps (x: f32) =
  let exact = f64.exp (f64.f32 x)
  let nearest = f32.f64 exact
  in f64.abs (f64.f32 (f32.exp x) - exact) / f64.f32 (f32.nextafter nearest f32.inf - nearest)

entry worst (n: i64) = f64.maximum (tabulate n (\i -> ulps (f32.f64 (192.7 * f64.i64 i / f64.i64 n - 104))))

entry accurate (n: i64) = worst n <= 3

entry limits (xs: []f32) = map f32.exp xs
