module type monoid = {
  type t
  val zero : t
  val (<>) : t -> t -> t
}

module fold (M: monoid) = {
  def all [n] (xs: [n]M.t) = reduce (M.<>) M.zero xs
}

module pair (A: monoid) (B: monoid) : monoid with t = (A.t, B.t) = {
  type t = (A.t, B.t)
  def zero = (A.zero, B.zero)
  def (a: t) <> (b: t) = (a.0 A.<> b.0, a.1 B.<> b.1)
}

module adding = \(N: numeric) -> {type t = N.t def zero = N.i32 0 def (<>) = (N.+)}

module both = fold (pair (adding i32) (adding f32))

-- ==
-- input { [1, 2, 3] } output { 6 3f32 }
def main (xs: []i32) = both.all (map (\x -> (x, f32.(i32 x / i32 2))) xs)
