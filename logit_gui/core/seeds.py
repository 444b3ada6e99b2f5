"""Seeded numbers that rest on no library's random stream, since saved lessons depend on them."""

_MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
"""2⁶⁴ divided by the golden ratio."""

ORDER, START, HOLDOUT = range(3)


def key(seed: int, purpose: int, index: int = 0) -> int:
    """64 well-mixed bits, by the finaliser of SplitMix64 (Steele, Lea and Flood, 2014)."""
    bits = 0
    for part in (seed, purpose, index):
        bits = (bits + part + GOLDEN) & _MASK
        bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & _MASK
        bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & _MASK
        bits ^= bits >> 31
    return bits
