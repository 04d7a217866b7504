package sqlstore

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// The sizes of a stored Bloom filter are maxBloomBytes halved up to seven times. The
// largest fits a page of Postgres with the rest of its row, and two of the next do.
const (
	maxBloomBytes = 7424
	minBloomBytes = maxBloomBytes >> 7
)

// bloom is a Bloom filter that is being built. A probe p stands for the bit p modulo
// the filter's size, so the filter can be folded in half once it is known to be sparse.
type bloom struct {
	bits [maxBloomBytes]byte
	// probes is how many have been added, and so the most bits that can be set.
	probes int
}

// probeBits is how many bits of a hash make one probe, so that a hash makes three.
const probeBits = 21

// probe returns the bit of the largest filter that the low bits of a hash stand for. Stored filters depend on it.
func probe(hash uint64) uint32 {
	return uint32(hash & (1<<probeBits - 1) * (8 * maxBloomBytes) >> probeBits)
}

// probesOf returns the bits that [bloom.add] sets.
func probesOf(item uint64, count int) []uint32 {
	probes := make([]uint32, count)
	for i := range probes {
		if i%3 == 0 {
			item = mix(item + 1)
		}
		probes[i] = probe(item >> (i % 3 * probeBits))
	}
	return probes
}

// mix is the finalizer of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (b *bloom) add(item uint64, count int) {
	for b.probes += count; count > 0; count -= 3 {
		item = mix(item + 1)
		if b.set(item); count > 1 {
			b.set(item >> probeBits)
		}
		if count > 2 {
			b.set(item >> (2 * probeBits))
		}
	}
}

// set numbers the bits as Postgres's get_bit does.
func (b *bloom) set(hash uint64) {
	bit := probe(hash)
	b.bits[bit/8] |= 1 << (bit % 8)
}

func (b *bloom) crowded() bool { return b.probes > 3*maxBloomBytes && crowded(b.bits[:]) }

// crowded reports whether over 3 in 8 of a filter's bits are set.
func crowded(filter []byte) bool {
	set, rest := 0, filter
	for ; len(rest) >= 8; rest = rest[8:] {
		set += bits.OnesCount64(binary.LittleEndian.Uint64(rest))
	}
	for _, b := range rest {
		set += bits.OnesCount8(b)
	}
	return set > 3*len(filter)
}

// merge sets the bits that either of two filters has. All three are of one size.
func merge(both, a, b []byte) {
	i := 0
	for ; i+8 <= len(both); i += 8 {
		binary.LittleEndian.PutUint64(both[i:], binary.LittleEndian.Uint64(a[i:])|binary.LittleEndian.Uint64(b[i:]))
	}
	for ; i < len(both); i++ {
		both[i] = a[i] | b[i]
	}
}

// folded returns the smallest form of the filter that is not crowded, or else the largest.
func (b *bloom) folded() []byte {
	var halves [maxBloomBytes]byte
	filter, free := b.bits[:], halves[:]
	for len(filter) > minBloomBytes {
		half := free[:len(filter)/2]
		merge(half, filter[:len(half)], filter[len(half):])
		if crowded(half) {
			break
		}
		filter, free = half, free[len(half):]
	}
	return bytes.Clone(filter)
}
