-- The types that the other files are written in. WIDTH stands for 32 or 64.

type real = fWIDTH
type word = iWIDTH
type unsigned = uWIDTH
module R = fWIDTH
module W = iWIDTH
module U = uWIDTH

def word_of_unsigned (u: unsigned) : word = W.uWIDTH u

def unsigned_of_word (w: word) : unsigned = U.iWIDTH w

def real_of_word (w: word) : real = R.iWIDTH w
