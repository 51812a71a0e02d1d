package scenarios

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/hosts/grid"
	"kaiwu/internal/testing/claudetest"
)

func TestCompatNoMessageAnswersTheSurvey(t *testing.T) {
	w := parallelWorld(t)
	w.Setenv("CLAUDE_FORCE_DISPLAY_SURVEY", "1")
	w.Setenv("CLAUDE_CODE_ENABLE_FEEDBACK_SURVEY_FOR_OTEL", "1")
	const survey = "How is Claude doing"
	s := w.Start()
	s.Ask("1")
	lacks(t, s.Do("screen"), survey)

	t.Log("the user's settings can turn it on again")
	w.User.ClaudeSettings(`{"env": {"CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY": "0"}}`)
	s = w.Start()
	s.Attach().ReadDialog(survey)
	for _, answer := range []string{"1", "y"} {
		s.Ask(answer)
		lacks(t, s.Do("screen"), "Feedback:")
	}
}

func TestMessagesArriveAtAnyTerminalSize(t *testing.T) {
	w, s, h := attached(t)
	for _, size := range [][2]uint16{{120, 12}, {120, 10}, {80, 8}, {20, 6}, {24, 30}, {12, 3}} {
		t.Log(size)
		before := s.Do("screen")
		h.Resize(size[0], size[1])
		w.Eventually("the new size", func() bool { return s.Do("screen") != before })
		h.Press(claudetest.Ctrl('E')) // after a key the box is probed
		s.Ask(fmt.Sprint("short ", size[1]))
		s.Ask(fmt.Sprint("one\ntwo\nthree at ", size))
		s.Ask("开头" + strings.Repeat("天地玄黄\n", 20) + strings.Repeat("宇宙洪荒", 60))
		many := strings.Repeat("x\n", 900) + fmt.Sprint(size)
		s.Send(many)
		contains(t, w.Take(1)[0], many)
		s.Idle()
	}

	h.Resize(80, 8)
	t.Log("a draft is seen in a box that is cut off")
	h.Press(claudetest.Paste(strings.Repeat("a", 200)))
	h.See("❯\u00a0a")
	s.Held(s.Send("behind\nthe\ndraft"), api.ForDraft)
	equal(t, "that the draft is partial", s.Show().Draft.Partial, true)
	s.Do("clear-draft", "--yes")
	w.Expect("behind\nthe\ndraft")
	s.Idle()

	t.Log("the mode key is not pressed while the marker is out of sight")
	s.Try("set", "--mode", "acceptEdits")
	h.Resize(80, 24)
	h.See("manual mode on")

	h.Resize(120, 10)
	detach(h)
	h.Exit()
	s.Ask("after\nthe user\nhas left")
}

func TestKeysAreHeldBrieflyWhateverIsSent(t *testing.T) {
	w := claudetest.NewWorld(t) // not parallel, because it times keys
	s := w.Start()
	h := s.Attach()
	w.WriteFile(w.Path("shot.png"), "not loaded")
	for name, text := range map[string]string{
		"short lines":   strings.Repeat("x\n", 16_000) + "end",
		"most unfolded": strings.Repeat(strings.Repeat("word ", 12)+"\n", 490) + "end",
		"pictures":      strings.Repeat("\n  "+w.Path("shot.png")+"\n\n'b.JPG' /c.gif", 4_000),
		"dots":          strings.Repeat("[I.png", 5_000) + "[I",
	} {
		text = "@say fine\n" + text
		s.Work(name)
		id := s.Send(text, "--delivery", "queue")
		s.Held(id, api.ForBusy)
		w.Model.Open(name)
		s.Await("the write to begin", func(now api.Session) bool {
			equal(t, "the draft", now.Draft, nil)
			return len(now.Pending) == 0 || now.Pending[0].State != api.Held
		})
		time.Sleep(10 * time.Millisecond) // for the hold to begin
		pressed := time.Now()
		h.Type("§")
		h.See("§")
		held := time.Since(pressed)
		t.Logf("%s: the key showed after %v", name, held)
		// Four times the promise, for a loaded machine. Pasted in pieces, these texts take from 5 s to minutes.
		if held > 2*time.Second {
			t.Errorf("%s held a key for %v", name, held)
		}
		h.SeeBox("§")
		h.ClearLine()
		got := w.Take(1)[0]
		contains(t, got, text)
		equal(t, name+" being marked as pasted", got != text, name != "most unfolded")
		s.Idle()
	}
}

func TestLongMessageThatComesBackIsNoDraft(t *testing.T) {
	w, s, h := attached(t)
	for _, body := range []string{longText("20 KB", 20_000), strings.Repeat("x\n", 480) + "end", strings.Repeat("y\n", 4_000) + "end"} {
		t.Log("interrupted before any reply, Claude puts it back into the box")
		s.Send("@gate never\n" + body)
		w.Take(1)
		s.State(api.Busy)
		s.Do("interrupt")
		h.Await("the prompt to come back", func(screen grid.Grid) bool { box, found := claudetest.Box(screen); return !found || box != "" })
		fails(t, s.Try("clear-draft", "--yes"), api.NoDraft)
		s.Ask("next")

		t.Log("and so does taking it out of Claude's queue")
		s.Work(fmt.Sprint(len(body)))
		s.Pending(s.Send(body), api.Queued)
		s.Send("urgent", "--delivery", "interrupt")
		got := w.Take(2)
		equal(t, "the first to arrive", got[0], "urgent")
		contains(t, got[1], body)
		s.Idle()
	}
}

func TestManyLinesReachATeammate(t *testing.T) {
	w, s := team(t, api.Terminal)
	text := "head" + strings.Repeat("\nx", 3_000) + "\ntail of it"
	s.Card(s.Send(text, "--to", "alpha"), api.LegReceived)
	expectRouted(t, w, text, 1)
	hasOnly(t, w, s, strings.ReplaceAll(text, "\n", `\n`), "alpha")
}

// awkwardDrafts are for a box whose rows have 76 columns.
var awkwardDrafts = []string{
	strings.Repeat("abcd ", 14) + "abcde\nrm -rf old",
	strings.Repeat("abcd ", 14) + "abcde rm -rf old",
	strings.Repeat("a", 76) + " full row\n" + strings.Repeat("b", 76) + "\n" + strings.Repeat("c", 152),
	strings.Repeat("a", 73) + "       spaces at a wrap  \n\n   and around lines   ",
	strings.Repeat("天地玄黄宇宙洪荒日月", 4)[:3*38] + "\n盈昃 " + strings.Repeat("辰宿列张，", 20) + " 寒来 👨‍👩‍👧 暑往",
	"\n" + strings.Repeat("the same\n", 40) + "scrolled ¦\n",
	"!echo " + strings.Repeat("word ", 20) + "\nrm -rf old",
	"/zz",
}

func TestClearedDraftComesBackExactly(t *testing.T) {
	for _, editor := range []string{"normal", "vim"} {
		t.Run(editor, func(t *testing.T) {
			w := parallelWorld(t)
			w.User.ClaudeSettings(`{"editorMode":"` + editor + `"}`)
			s := w.Start()
			h := s.Attach()
			resize(w, s, h, 80, 24)
			if editor == "vim" {
				h.Press(claudetest.Esc)
				h.SeeNo("-- INSERT --")
			}
			cleared := func(draft string) {
				t.Helper()
				w.Eventually("the draft to be cleared", func() bool { return s.Try("clear-draft", "--yes").Status == 0 })
				equal(t, "the copy", s.Show().SavedDraft, draft)
			}
			for _, draft := range awkwardDrafts {
				for line := range strings.Lines(draft) {
					h.Press(claudetest.Paste(line))
				}
				h.Press(claudetest.Ctrl('A'), claudetest.Left, claudetest.Ctrl('A'))
				cleared(draft)
				s.Do("restore-draft")
				cleared(draft)
				s.Do("drop-draft")
			}

			t.Log("what is put back is what the user then sends")
			h.Press(claudetest.Paste(awkwardDrafts[0]))
			cleared(awkwardDrafts[0])
			s.Do("restore-draft")
			h.Press(claudetest.Enter)
			w.Expect(awkwardDrafts[0])
		})
	}
}

func TestScreenReaderModeIsNamedAtOnce(t *testing.T) {
	w := parallelWorld(t)
	named := func(s *claudetest.Session) {
		t.Helper()
		hasProblem(t, s.Await("a problem", func(now api.Session) bool { return now.Problem != nil }).Problem, "box.screen_reader")
	}
	w.Setenv("CLAUDE_AX_SCREEN_READER", "1")
	named(w.New())
	w.Unsetenv("CLAUDE_AX_SCREEN_READER")

	s := w.LongConversation("long", 60)
	w.User.ClaudeSettings(`{"axScreenReader": true}`)
	s.Do("resume")
	named(s)
	s.Send("kept")
	contains(t, s.Do("show"), "axScreenReader")

	w.User.ClaudeSettings(`{}`)
	s.Do("restart")
	w.Expect("kept")
}
