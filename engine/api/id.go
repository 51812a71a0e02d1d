package api

import "math/rand/v2"

// NewID returns a short random id of this length that begins with prefix. People read and type these, so none may
// spell a word: letters and digits alternate, with no vowels and none of the digits that pass for letters (0, 1, 3, 4 and 5).
func NewID(prefix string, length int) string {
	alphabets := [2]string{"bcdfghjkmnpqrstvwxz", "26789"}
	id := []byte(prefix)
	for len(id) < length {
		alphabet := alphabets[len(id)%2]
		id = append(id, alphabet[rand.IntN(len(alphabet))])
	}
	return string(id)
}
