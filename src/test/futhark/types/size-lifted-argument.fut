module type bag = { type~ t val make : i64 -> t val size : t -> i64 }

module list : bag with t = ?[n].[n]i64 = {
  type~ t = []i64
  def make n = iota n
  def size [n] (_: [n]i64) = n
}

module sizing (B: bag) = { def size (bag: B.t) = B.size bag }
module lists = sizing list

-- ==
-- input { 3i64 } output { 3i64 [2i64, 2i64] }
def main (n: i64) = (lists.size (list.make n), map lists.size [iota 2, iota 2])
