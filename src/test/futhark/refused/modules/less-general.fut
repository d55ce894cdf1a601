-- ==
-- error: the module's `first` should be `\(a, a\) -> a`

module m : { val first 'a : (a, a) -> a } = { def first (x: i32, _: i32) = x }
