package stdlib

import "math/bits"

// xoshiro is the xoshiro256** generator of Blackman and Vigna. It is seeded and
// read as Lua 5.4 does it, so math.randomseed(42) gives the app's own sequence.
type xoshiro [4]uint64

func (s *xoshiro) seed(a, b uint64) {
	*s = xoshiro{a, 0xff, b, 0}
	for range 16 {
		s.next()
	}
}

func (s *xoshiro) next() uint64 {
	result := bits.RotateLeft64(s[1]*5, 7) * 9
	shifted := s[1] << 17
	s[2] ^= s[0]
	s[3] ^= s[1]
	s[1] ^= s[2]
	s[0] ^= s[3]
	s[2] ^= shifted
	s[3] = bits.RotateLeft64(s[3], 45)
	return result
}

// fraction turns a draw into a float in [0, 1).
func fraction(draw uint64) float64 { return float64(draw>>11) / (1 << 53) }

// upTo turns a draw into an integer in [0, limit], drawing again if it must.
func (s *xoshiro) upTo(draw, limit uint64) uint64 {
	mask := ^uint64(0) >> bits.LeadingZeros64(limit)
	for draw&mask > limit {
		draw = s.next()
	}
	return draw & mask
}
