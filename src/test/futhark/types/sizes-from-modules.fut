module rows (P: { val width : i64 }) = {
  local def doubled = 2 * P.width
  def row (x: i32) : [doubled]i32 = replicate doubled x
}

module narrow = rows { def width = 1i64 }
module wide = rows { def width = 3i64 }

-- ==
-- input { empty([0]i32) } output { empty([0][2]i32) empty([0][6]i32) }
def main (xs: []i32) = (map narrow.row xs, map wide.row xs)
