-- ==
-- error: unknown name `>>>`

def main (x: u8) = x >>> 1
