package scenarios

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/internal/testing/claudetest"
)

func picture(w *claudetest.World, name string, width int) string {
	var file bytes.Buffer
	w.Check(png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 16))))
	w.WriteFile(w.Path(name), file.String())
	return w.Path(name)
}

func TestAttachmentsReachTheModel(t *testing.T) {
	for runtime, images := range map[api.Runtime]int{api.Terminal: 2, api.SDK: 2, api.Legacy: 0} {
		t.Run(string(runtime), func(t *testing.T) {
			w := parallelWorld(t)
			w.Runtime = runtime
			w.Setenv(homedir.Variable, filepath.Join(w.Home, "Application Support", "开物"))
			s := w.Start()
			s.Work("first")
			w.WriteFile(w.Path("notes.txt"), "as it was sent")
			s.Send("看看这些", "--delivery", "queue",
				"--attach", picture(w, "截图 1.png", 16), "--attach", picture(w, "misnamed.dat", 20), "--attach", "notes.txt")
			w.WriteFile(w.Path("notes.txt"), "changed since")
			w.Model.Open("first")
			got := w.Take(1)[0]
			equal(t, "the number of images", w.LastPrompt().Images, images)
			s.Idle()

			row := s.Entry(api.UserEntry, "看看这些")
			equal(t, "the row's text", row.Text, "看看这些")
			notes := row.Extras.Attachments[2]
			equal(t, "the third attachment", notes.Name, "notes.txt")
			contains(t, got, "看看这些", notes.Path)

			t.Log("Claude reads the copy without asking")
			s.Ask(`@tool Read {"file_path":"` + notes.Path + `"}`)
			contains(t, toolResult(w), "as it was sent")

			t.Log("an image needs no words")
			s.Send("", "--attach", picture(w, "alone.png", 24))
			w.Take(1)
			equal(t, "the number of images", w.LastPrompt().Images, images/2)
			s.Idle()

			s.Do("rm")
			if _, err := os.Stat(notes.Path); err == nil {
				t.Fatal("the copy outlives its session")
			}
		})
	}
}

func TestReviewCommentsGoWithTheNextMessageForTheLead(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	commitProject(w)
	w.WriteFile(w.Path("main.go"), "one\n\tTWO\nthree\n")
	w.WriteFile(w.Path("新.txt"), "甲\n乙\n")
	w.Kaiwu("comment", "add", s.ID, "main.go", "2", "why shout?")
	w.Kaiwu("comment", "add", s.ID, "main.go", "3", "and this")
	w.Kaiwu("comment", "add", s.ID, "新.txt", "1-2", "改个名字")
	s.Ask("not yet", "--comments", "no")
	w.WriteFile(w.Path("main.go"), "zero\none\n\tTWO\nthree\n")

	s.Send("please fix")
	contains(t, w.Take(1)[0], "please fix", "main.go:3", "TWO", "why shout?", "main.go:4", "and this", "新.txt:1-2", "改个名字")
	row := s.Entry(api.UserEntry, "please fix")
	equal(t, "the row's text", row.Text, "please fix")
	equal(t, "its third comment", row.Extras.Comments[2].Place(), "新.txt:1-2")
	s.Idle()
	s.Ask("they go only once")
}

func TestAttachmentsThatCannotGoAreRefusedByName(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	w.WriteFile(w.Path("huge.log"), strings.Repeat("x", api.MaxAttachmentBytes+1))
	small := picture(w, "small.png", 16)
	fails(t, s.Try("send", "x", "--attach", small, "--attach", "huge.log"), api.AttachmentTooLarge, "huge.log")
	fails(t, s.Try("send", "x", "--attach", picture(w, "wide.png", api.MaxImagePixels+1)), api.ImageTooLarge, "wide.png")
	fails(t, s.Try("send", "x", "--attach", "missing.png"), api.AttachmentUnreadable, "missing.png")
	fails(t, s.Try("send", "x", "--attach", w.Project), api.AttachmentNotFile)
	fails(t, s.Try("send", "/compact", "--attach", small), api.CommandWithExtras)
	copies, _ := filepath.Glob(filepath.Join(w.KaiwuHome().Data, "attachments", "*", "*"))
	equal(t, "the number of copies", len(copies), 0)
	s.Ask("that was all")
}
