package pattern

import "sync"

// set holds the bytes that a class accepts. Classes are those of the C locale.
type set [256]bool

func setOf(member byte) *set {
	var s set
	s[member] = true
	return &s
}

func setWhere(accepts func(byte) bool) *set {
	var s set
	for b := range s {
		s[b] = accepts(byte(b))
	}
	return &s
}

func (s *set) include(other *set) {
	for b := range s {
		s[b] = s[b] || other[b]
	}
}

func (s *set) overlaps(other *set) bool {
	for b := range s {
		if s[b] && other[b] {
			return true
		}
	}
	return false
}

// skip returns the end of the run of members that starts at i.
func (s *set) skip(text string, i int) int {
	for i < len(text) && s[text[i]] {
		i++
	}
	return i
}

// only returns the one byte for which the set holds value.
func (s *set) only(value bool) (b byte, ok bool) {
	count := 0
	for i, member := range s {
		if member == value {
			b = byte(i)
			count++
		}
	}
	return b, count == 1
}

var anyByte = sync.OnceValue(func() *set { return setWhere(func(byte) bool { return true }) })

func isDigit(b byte) bool    { return '0' <= b && b <= '9' }
func isLower(b byte) bool    { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool   { return isLower(b | 0x20) }
func isWordByte(b byte) bool { return isLetter(b) || isDigit(b) }
func isGraphic(b byte) bool  { return ' ' < b && b < 0x7f }

// class returns the set that "%" and name stand for, or nil if that is name itself.
func class(name byte) *set {
	var accepts func(byte) bool
	switch name | 0x20 {
	case 'a':
		accepts = isLetter
	case 'c':
		accepts = func(b byte) bool { return b < ' ' || b == 0x7f }
	case 'd':
		accepts = isDigit
	case 'g':
		accepts = isGraphic
	case 'l':
		accepts = isLower
	case 'p':
		accepts = func(b byte) bool { return isGraphic(b) && !isWordByte(b) }
	case 's':
		accepts = func(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }
	case 'u':
		accepts = func(b byte) bool { return 'A' <= b && b <= 'Z' }
	case 'w':
		accepts = isWordByte
	case 'x':
		accepts = func(b byte) bool { return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'f' }
	case 'z': // gone from the manual, but still matched
		accepts = func(b byte) bool { return b == 0 }
	default:
		return nil
	}
	wanted := isLower(name)
	return setWhere(func(b byte) bool { return accepts(b) == wanted })
}

// parseSet reads the inside of a bracket. The closing "]" is part of body,
// because Lua reads it as the escaped byte in a set such as [a-%%].
func parseSet(body string, negated bool) *set {
	var s set
	var included set // the classes, so that repeating one costs nothing
	end := len(body) - 1
	for i := 0; i < end; i++ {
		switch {
		case body[i] == '%':
			i++
			if name := body[i]; !included[name] {
				included[name] = true
				if members := class(name); members != nil {
					s.include(members)
				} else {
					s[name] = true
				}
			}
		case body[i+1] == '-' && i+2 < end:
			for b := int(body[i]); b <= int(body[i+2]); b++ {
				s[b] = true
			}
			i += 2
		default:
			s[body[i]] = true
		}
	}
	for b := range s {
		s[b] = s[b] != negated
	}
	return &s
}
