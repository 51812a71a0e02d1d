package history

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

// A signature is a Bloom filter of every run of two, three and four bytes in a folded text. A word can be in the text
// only if all of its own runs are set, which rules out nearly every chunk without reading it. Unlike an index of
// tokens this needs no word boundaries, so Chinese, punctuation and parts of identifiers are found alike.
type signature []byte

const (
	textPerSignatureByte = 4
	smallestSignature    = 64
)

func sign(folded []byte) signature {
	s := make(signature, max(len(folded)/textPerSignatureByte, smallestSignature))
	eachRun(folded, func(hash uint32) {
		at, bit := s.place(hash)
		s[at] |= bit
	})
	return s
}

// admits moves a hash that is missing to the front: it is likely to rule out the next chunk too.
func (s signature) admits(hashes []uint32) bool {
	for i, hash := range hashes {
		if at, bit := s.place(hash); s[at]&bit == 0 {
			copy(hashes[1:], hashes[:i])
			hashes[0] = hash
			return false
		}
	}
	return true
}

func (s signature) place(hash uint32) (at int, bit byte) {
	n := uint64(hash) * uint64(len(s)*8) >> 32
	return int(n / 8), 1 << (n % 8)
}

func eachRun(text []byte, visit func(hash uint32)) {
	hash := func(run uint32, salt uint64) uint32 {
		mixed := (uint64(run) | salt<<32) * 0x9E3779B97F4A7C15
		return uint32((mixed ^ mixed>>32) * 0xD6E8FEB86659FD93 >> 32)
	}
	var last uint32
	for i, b := range text {
		last = last<<8 | uint32(b)
		if i >= 1 {
			visit(hash(last&0xFFFF, 1))
		}
		if i >= 2 {
			visit(hash(last&0xFFFFFF, 2))
			if text[i-2] >= 0xE0 { // one Chinese character is a whole word, so it gets more bits
				visit(hash(last&0xFFFFFF, 3))
				visit(hash(last&0xFFFFFF, 4))
			}
		}
		if i >= 3 {
			visit(hash(last, 5))
		}
	}
}

// fold appends text in lower case. Every character keeps its length, so a place in one is the same place in the other.
func fold(into, text []byte) []byte {
	into = append(into, text...)
	folded := into[len(into)-len(text):]
	for i := 0; i < len(folded); i++ {
		if i = foldPlainRun(folded, i); i == len(folded) {
			break
		}
		switch b := folded[i]; {
		case b-'A' < 26:
			folded[i] = b + 'a' - 'A'
		case b < 0xC0, b >= 0xE3 && b <= 0xE9: // the rest of ASCII, later bytes of a character, and Chinese
		default:
			r, size := utf8.DecodeRune(folded[i:])
			if lower := unicode.ToLower(unicode.ToUpper(r)); lower != r && utf8.RuneLen(lower) == size {
				utf8.EncodeRune(folded[i:], lower)
			}
		}
	}
	return into
}

// foldPlainRun folds eight bytes at a time for as long as they are all ASCII, and returns where it stopped.
func foldPlainRun(text []byte, at int) int {
	const each, high = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		if word&high != 0 {
			break
		}
		capitals := (word + each*(0x80-'A')) &^ (word + each*(0x7F-'Z')) & high
		binary.LittleEndian.PutUint64(text[at:], word|capitals>>2)
	}
	return at
}
