package composer

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/engine/api"
)

func TestFilesComeBackWhenASendIsRefusedAndCanBeRemoved(t *testing.T) {
	user, composer, record := open(t)
	composer.Attach("/a/说明.txt", "/a/说明.txt")
	user.Press(fyne.KeyReturn)
	if len(record.sent) != 1 || !slices.Equal(record.sent[0].Files, []string{"/a/说明.txt"}) {
		t.Fatalf("sent %+v", record.sent)
	}
	user.SeeNo("说明.txt")
	composer.Attach("/a/later.txt")
	record.finish(api.AttachmentTooLarge.Err())
	user.See("说明.txt", "later.txt")
	if record.released != nil {
		t.Fatalf("%v was let go of, though it was not sent", record.released)
	}
	user.ClickAt(user.Find("later.txt").AddXY(43, 0))
	user.SeeNo("later.txt")
	composer.Open(second, api.Agent{})
	user.Screen.Relayout()
	user.SeeNo("说明.txt")
}

func TestExtrasStayBehindForATeammate(t *testing.T) {
	user, composer, record := open(t)
	team := first
	team.Recipients = []api.Recipient{{ID: api.Lead, Kind: api.Lead}, {ID: "alpha", Kind: "teammate", Name: "alpha"}}
	composer.Update(team)
	composer.SetComments(2)
	composer.Attach("/a/notes.txt")
	composer.routing.pick(team.Recipients[1])
	user.See("Teammates cannot take")
	user.Type("hello")
	user.Press(fyne.KeyReturn)
	record.finish(nil)
	if sent := record.sent[0]; sent.Files != nil || sent.Comments != api.WithoutComments {
		t.Fatalf("the teammate was sent %+v", sent)
	}
	composer.routing.pick(team.Recipients[0])
	user.Click("2 review comments")
	user.Press(fyne.KeyReturn)
	if sent := record.sent[1]; len(sent.Files) != 1 || sent.Comments != api.WithoutComments {
		t.Fatalf("with the chip turned off, the lead was sent %+v", sent)
	}
}
