-- ==
-- error: cannot consume `primes`, which is a global constant

def primes = [2i32, 3, 5]
def main (x: i32) = primes with [0] = x
