-- ==
-- error: the literal `300` is out of range for `u8`

def main (x: u8) = x + 300
