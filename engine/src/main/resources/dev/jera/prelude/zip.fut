-- | Between tuples of arrays and arrays of tuples. Both are stored alike, so none of this costs
-- anything at run time.

def zip [n] 'a 'b (as: [n]a) (bs: [n]b) : *[n](a, b) = intrinsics.zip as bs
def zip2 [n] 'a 'b (as: [n]a) (bs: [n]b) : *[n](a, b) = intrinsics.zip as bs

def zip3 [n] 'a 'b 'c (as: [n]a) (bs: [n]b) (cs: [n]c) : *[n](a, b, c) =
  intrinsics.map (\((a, b), c) -> (a, b, c)) (zip (zip as bs) cs)

def zip4 [n] 'a 'b 'c 'd (as: [n]a) (bs: [n]b) (cs: [n]c) (ds: [n]d) : *[n](a, b, c, d) =
  intrinsics.map (\((a, b), (c, d)) -> (a, b, c, d)) (zip (zip as bs) (zip cs ds))

def zip5 [n] 'a 'b 'c 'd 'e (as: [n]a) (bs: [n]b) (cs: [n]c) (ds: [n]d) (es: [n]e)
    : *[n](a, b, c, d, e) =
  intrinsics.map (\((a, b, c), (d, e)) -> (a, b, c, d, e)) (zip (zip3 as bs cs) (zip ds es))

def unzip [n] 'a 'b (rows: [n](a, b)) : *([n]a, [n]b) = intrinsics.unzip rows
def unzip2 [n] 'a 'b (rows: [n](a, b)) : *([n]a, [n]b) = intrinsics.unzip rows

def unzip3 [n] 'a 'b 'c (rows: [n](a, b, c)) : *([n]a, [n]b, [n]c) =
  (intrinsics.map (.0) rows, intrinsics.map (.1) rows, intrinsics.map (.2) rows)

def unzip4 [n] 'a 'b 'c 'd (rows: [n](a, b, c, d)) : *([n]a, [n]b, [n]c, [n]d) =
  ( intrinsics.map (.0) rows, intrinsics.map (.1) rows, intrinsics.map (.2) rows
  , intrinsics.map (.3) rows
  )

def unzip5 [n] 'a 'b 'c 'd 'e (rows: [n](a, b, c, d, e)) : *([n]a, [n]b, [n]c, [n]d, [n]e) =
  ( intrinsics.map (.0) rows, intrinsics.map (.1) rows, intrinsics.map (.2) rows
  , intrinsics.map (.3) rows, intrinsics.map (.4) rows
  )
