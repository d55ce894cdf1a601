module type growing = {
  type~ t
  val make : i64 -> t
  val grow : t -> t
  val size : t -> i64
}

module pairs : growing = {
  type~ t = ?[k].([k]i32, [k]bool)
  def make n : t = (replicate n 0i32, replicate n true)
  def grow ((a, b): t) : t = (a ++ a, b ++ b)
  def size ((a, _): t) = length a
}

def twice '~t (f: t -> t) (x: t) = loop x for _ < 2i32 do f x

-- A loop carries sizes that an abstract type or a lifted parameter hides.
-- ==
-- entry: carried
-- input { 3i64 } output { 12i64 12i64 }
entry carried n =
  ( pairs.size (loop x = pairs.make n for _ < 2i32 do pairs.grow x)
  , pairs.size (twice pairs.grow (pairs.make n))
  )

-- The rows' size has no name where the map stands.
-- ==
-- entry: captured
-- input { 2i64 } output { [[0i64, 1i64, 2i64], [0i64, 1i64, 2i64]] }
entry captured (n: i64) =
  let row = let k = opaque n in \(_: i64) -> iota (k + 1)
  in map row (iota 2)
