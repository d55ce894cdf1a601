-- One step of k-means, split so that it can run on many machines: `summarise` sees a batch of
-- points, `join` adds two summaries, and `recentre` turns the total into the next centres.

-- | For each centre, the sum and the number of the points that are nearest to it.
type summary [k] [d] = {sums: [k][d]f64, counts: [k]i64}

def distance [d] (p: [d]f64) (q: [d]f64) = f64.sum (map2 (\x y -> (x - y) * (x - y)) p q)

def nearest [k] [d] (centres: [k][d]f64) (point: [d]f64) : i64 =
  let (best, _) =
    loop (best, least) = (0, f64.inf) for i < k do
      let gap = distance point centres[i]
      in if gap < least then (i, gap) else (best, least)
  in best

entry summarise [n] [k] [d] (centres: [k][d]f64) (points: [n][d]f64) : summary [k] [d] =
  let owners = map (nearest centres) points
  in { sums = hist (map2 (+)) (replicate d 0) k owners points
     , counts = hist (+) 0 k owners (replicate n 1)
     }

entry join [k] [d] (a: summary [k] [d]) (b: summary [k] [d]) : summary [k] [d] =
  {sums = map2 (map2 (+)) a.sums b.sums, counts = map2 (+) a.counts b.counts}

-- | A centre without points stays where it is.
entry recentre [k] [d] (centres: [k][d]f64) (total: summary [k] [d]) : [k][d]f64 =
  map3 (\centre sum count -> if count == 0 then centre else map (/ f64.i64 count) sum)
       centres
       total.sums
       total.counts
