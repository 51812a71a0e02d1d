package history

import (
	"hash/crc32"
	"testing"
)

func TestAnIndexFromAnEarlierReadingOfTranscriptsIsBuiltAgain(t *testing.T) {
	c := newShelf(t).talk("id", "first words")
	c.last = ""
	c.say("the chain starts again")
	c.finds("first words", "id")
	// As the first release left it: the file counts as indexed, but these words were never found in it.
	check(c.index.use(func(db *database) error {
		_, err := db.db.Exec(`DELETE FROM chunks; DELETE FROM texts; UPDATE edition SET sum = ?`, crc32.ChecksumIEEE([]byte("1"+schema)))
		return err
	}))
	c.restart("1")
	c.finds("first words", "id")
}
