package history

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/internal/process"
)

// Transcripts are parsed for the index in a process of its own, at low priority. A thread of the engine would not do:
// the garbage collector would wait for it, and every send with that. Its memory also goes back as soon as it is done.

// job asks for what the index lacks of one transcript.
type job struct {
	Path string
	// Stamp and Checksum are those of the transcript as it was indexed, and Firsts the First of each of its chunks.
	Stamp    transcript.Stamp
	Checksum uint32
	Firsts   []string
}

// update keeps that many of a transcript's chunks, and adds Chunks.
type update struct {
	Stamp    transcript.Stamp
	Checksum uint32
	Keep     int
	Chunks   []chunk
	// Failure says why the transcript cannot be read.
	Failure string
}

// IndexerMain answers jobs on its standard streams until the engine closes them.
func IndexerMain() int {
	process.Yield()
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(40) // a huge transcript would otherwise take twice the memory that it needs
	jobs, updates := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var next job
		if jobs.Decode(&next) != nil {
			return 0
		}
		result, err := next.do()
		if err != nil {
			result = update{Failure: unreadable(next.Path, err).Args.Detail}
		}
		if updates.Encode(result) != nil {
			return 1
		}
	}
}

// do reads back only as far as the start of a chunk that is still part of the conversation.
// That is near the end if the file was appended to, and before the fork if the user rewound.
func (j job) do() (update, error) {
	tail, err := transcript.NewTail(j.Path)
	if err != nil {
		return update{}, err
	}
	if tail.Stamp == j.Stamp { // the job before it got this far
		return update{Stamp: j.Stamp, Checksum: j.Checksum, Keep: len(j.Firsts)}, nil
	}
	tail.Brief = true
	result := update{Stamp: tail.Stamp}
	if result.Checksum, err = transcript.Checksum(j.Path, tail.Stamp.Size); err != nil {
		return update{}, err
	}
	starts := j.trustedStarts(tail.Stamp.Size)
	startsChunk := func(entry api.Entry) bool { return starts[entry.ID] > 0 }
	var enough func([]api.Entry) bool
	if len(starts) > 0 {
		enough = func(entries []api.Entry) bool { return slices.ContainsFunc(entries, startsChunk) }
	}
	entries, err := tail.Until(enough)
	if at := slices.IndexFunc(entries, startsChunk); at >= 0 && !tail.Whole() {
		result.Keep, entries = starts[entries[at].ID], entries[at:]
	}
	result.Chunks = chunksOf(entries)
	return result, err
}

// trustedStarts maps the first message of a chunk to the number of chunks before it. It is empty if the file was
// rewritten, and lacks the last chunk, whose first message may be an answer that was written before its prompt.
func (j job) trustedStarts(size int64) map[string]int {
	if sum, err := transcript.Checksum(j.Path, j.Stamp.Size); err != nil || size <= j.Stamp.Size || sum != j.Checksum {
		return nil
	}
	starts := map[string]int{}
	for i := 1; i < len(j.Firsts)-1; i++ {
		starts[j.Firsts[i]] = i
	}
	return starts
}

// indexer is the engine's end of that process.
type indexer struct {
	command *exec.Cmd
	input   io.Closer
	jobs    *gob.Encoder
	updates *gob.Decoder
}

func startIndexer(ctx context.Context, argv []string) (*indexer, error) {
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	return &indexer{command, input, gob.NewEncoder(input), gob.NewDecoder(output)}, command.Start()
}

func (i *indexer) do(next job) (result update, err error) {
	if err = i.jobs.Encode(next); err == nil {
		err = i.updates.Decode(&result)
	}
	return result, err
}

// stop returns why the process ended, if that was not for lack of work.
func (i *indexer) stop() error {
	_ = i.input.Close()
	return i.command.Wait()
}
