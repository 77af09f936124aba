package lua

import (
	"hash/maphash"
	"math/bits"
)

// entry is a field in a table's hash part. A cleared field keeps its key until
// the next rehash, so that a traversal can go on from it.
type entry struct {
	key, value operand
	hash       uint32
	next       int32 // the next position in the same bucket, plus one
}

// fewEntries is the size up to which a hash part is searched from end to end.
const fewEntries = 8

// hashSeed differs between runs, which no script can tell: the order of a
// traversal does not depend on hashes.
var hashSeed = maphash.MakeSeed()

func hashString(s string) uint32 { return uint32(maphash.String(hashSeed, s)) }
func hashInt(i int64) uint32     { return uint32(uint64(i^i>>32) * 0x9e3779b97f4a7c15 >> 32) }

func hashKey(key operand) uint32 {
	if key.isInt() {
		return hashInt(key.integer())
	}
	if text, ok := key.text(); ok {
		return hashString(text)
	}
	return uint32(maphash.Comparable(hashSeed, key))
}

// chain returns the first of the linked positions that may hold a hash, plus
// one. Without buckets, all entries are one chain.
func (t *Table) chain(hash uint32) int32 {
	if t.buckets == nil {
		return int32(len(t.entries))
	}
	return t.buckets[hash&uint32(len(t.buckets)-1)]
}

// find returns the position of a key in the hash part, or -1.
func (t *Table) find(key operand, hash uint32) int {
	for at := t.chain(hash); at != 0; at = t.entries[at-1].next {
		if e := &t.entries[at-1]; e.hash == hash && (e.key == key || e.key.equals(key)) {
			return int(at - 1)
		}
	}
	return -1
}

// findString is find for a key that is not yet an operand.
func (t *Table) findString(name string, hash uint32) int {
	for at := t.chain(hash); at != 0; at = t.entries[at-1].next {
		if e := &t.entries[at-1]; e.hash == hash {
			if key, ok := e.key.text(); ok && key == name {
				return int(at - 1)
			}
		}
	}
	return -1
}

func (t *Table) valueAt(at int) operand {
	if at < 0 {
		return operand{}
	}
	return t.entries[at].value
}

// setHashed sets a key that lies outside the array part.
func (t *Table) setHashed(key operand, hash uint32, v operand) {
	if at := t.find(key, hash); at >= 0 {
		t.entries[at].value = v
	} else if !v.isNil() {
		if len(t.entries) == cap(t.entries) {
			t.rehash(key)
		}
		t.insert(entry{key: key, value: v, hash: hash})
	}
}

// insert adds a new key, for which there is room, to the part where it belongs.
func (t *Table) insert(e entry) {
	if t.inArray(e.key) {
		t.array[e.key.integer()-1] = e.value
		return
	}
	e.next = t.chain(e.hash)
	t.entries = append(t.entries, e)
	if t.buckets != nil {
		t.buckets[e.hash&uint32(len(t.buckets)-1)] = int32(len(t.entries))
	}
}

// allocateHash gives t an empty hash part, whose size is a power of two.
func (t *Table) allocateHash(fields int) {
	t.entries, t.buckets = nil, nil
	if fields == 0 {
		return
	}
	size := 1 << bits.Len(uint(fields-1))
	t.entries = make([]entry, 0, size)
	if size > fewEntries {
		t.buckets = make([]int32, 2*size)
	}
}

// rehash resizes both parts so that they hold the present fields and newKey.
func (t *Table) rehash(newKey operand) {
	var census indexCensus
	fields := 1
	census.add(newKey)
	for i := range t.entries {
		if e := &t.entries[i]; !e.value.isNil() {
			fields++
			census.add(e.key)
		}
	}
	if cleared := len(t.entries) + 1 - fields; cleared > 0 && fields > fewEntries {
		fields += fields / 4 // or a full table that trades keys would rehash each time
	}
	const worthSkipping = 256
	if census.total == 0 && len(t.array) > worthSkipping {
		t.resize(len(t.array), fields)
		return
	}
	for i, v := range t.array {
		if !v.isNil() {
			fields++
			census.addIndex(int64(i) + 1)
		}
	}
	size, held := census.arraySize()
	t.resize(size, fields-held)
}

func (t *Table) resize(size, fields int) {
	array, entries := t.array, t.entries
	t.allocateHash(fields)
	t.hint = int32(size)
	if size < len(array) || size > cap(array) {
		t.array = make([]operand, size, max(size, min(4*size, 4)))
		copy(t.array, array)
	} else {
		t.array = array[:size]
	}
	for i := size; i < len(array); i++ {
		if key := int64(i) + 1; !array[i].isNil() {
			t.insert(entry{key: intOperand(key), value: array[i], hash: hashInt(key)})
		}
	}
	for _, e := range entries {
		if !e.value.isNil() {
			t.insert(e)
		}
	}
}

// indexCensus counts the keys that an array part could hold, by the smallest
// power of two that is not below them.
type indexCensus struct {
	byPower [31]int32
	total   int
}

func (c *indexCensus) add(key operand) {
	if i := key.integer(); key.isInt() && i >= 1 && i <= 1<<(len(c.byPower)-1) {
		c.addIndex(i)
	}
}

func (c *indexCensus) addIndex(i int64) {
	c.byPower[bits.Len64(uint64(i-1))]++
	c.total++
}

// arraySize returns the largest power of two that the keys would fill more than
// half, and how many keys that is.
func (c *indexCensus) arraySize() (size, held int) {
	below := 0
	for power := 0; power < len(c.byPower) && c.total > 1<<power/2; power++ {
		if below += int(c.byPower[power]); below > 1<<power/2 {
			size, held = 1<<power, below
		}
	}
	return size, held
}
