package history

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"kaiwu/engine/api"
)

const (
	chunkBytes = 4 << 10
	// separator ends each message of a chunk. No search text holds it, so no match runs from one into the next.
	separator = "\x00"
)

// chunk is a run of messages: what a search reads when the signature cannot rule them out.
type chunk struct {
	// First is the id of its first message.
	First     string
	Signature signature
	Text      []byte
	// Labels holds the kind, time and id of each message.
	Labels []byte
}

// chunksOf leaves out what tools got and gave. That is most of the bytes, and mostly the files of the project.
func chunksOf(entries []api.Entry) []chunk {
	var chunks []chunk
	for _, entry := range entries {
		text := entry.Text
		if entry.Notice.Code == api.NoticeAPIError {
			text = entry.Notice.Args.Detail
		}
		if text == "" {
			continue
		}
		if len(chunks) == 0 || len(chunks[len(chunks)-1].Text) >= chunkBytes {
			chunks = append(chunks, chunk{First: entry.ID})
		}
		last := &chunks[len(chunks)-1]
		last.Text = append(last.Text, terminated(text)...)
		last.Labels = append(last.Labels, terminated(fmt.Sprintf("%s %d %s", entry.Kind, entry.Time.UnixMilli(), entry.ID))...)
	}
	var folded []byte
	for i := range chunks {
		folded = fold(folded[:0], chunks[i].Text)
		chunks[i].Signature = sign(folded)
	}
	return chunks
}

func terminated(text string) string { return strings.ReplaceAll(text, separator, " ") + separator }

func readLabel(label string) api.Match {
	kind, rest, _ := strings.Cut(label, " ")
	stamp, id, _ := strings.Cut(rest, " ")
	milliseconds, _ := strconv.ParseInt(stamp, 10, 64)
	return api.Match{Entry: id, Kind: api.EntryKind(kind), Time: time.UnixMilli(milliseconds).UTC()}
}
