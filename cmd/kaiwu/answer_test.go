package main

import (
	"reflect"
	"strings"
	"testing"

	"kaiwu/engine/api"
)

var permission = api.Request{
	ID: "q1", Kind: api.PermissionRequest, Title: "Bash", Detail: "echo \x1b]0;; rm -r build\a",
	Options: []api.Option{{ID: api.Allow}, {ID: api.Deny}},
}

func questions(count int) api.Request {
	options := []api.Option{{ID: "1", Label: "Red"}, {ID: "2", Label: "Green"}, {ID: "3", Label: "Grey"}}
	request := api.Request{ID: "q1", Kind: api.QuestionRequest, Title: "Colour?", Options: options}
	for range count {
		request.Questions = append(request.Questions, api.Question{Text: "Colour?", Multiple: true, Options: options})
	}
	return request
}

func asking(request api.Request) api.Session {
	waiting := session(api.Waiting)
	waiting.Requests = []api.Request{request}
	return waiting
}

func chose(text string, options ...string) api.Choice {
	return api.Choice{Options: append([]string{}, options...), Text: text}
}

func TestAnswers(t *testing.T) {
	for _, test := range []struct {
		request     api.Request
		line, typed string
		status      int
		want        []api.Choice
	}{
		{permission, "Deny --text later --request q1", "", 0, []api.Choice{chose("later", api.Deny)}},
		{questions(1), "1 3 --request q1", "", 0, []api.Choice{chose("", "1", "3")}},
		{questions(1), "--text 蓝色 --request q1", "", 0, []api.Choice{chose("蓝色")}},
		{questions(3), "2 1，3 text --text Blue --request q1", "", 0, []api.Choice{chose("", "2"), chose("", "1", "3"), chose("Blue")}},
		{questions(2), "1 --request q1", "", statusUsage, nil},
		{questions(2), "1 2 --text stray --request q1", "", statusUsage, nil},
		{questions(2), "1 text --request q1", "", statusUsage, nil},
		{permission, "allow", "", statusUsage, nil},
		{permission, "allow", "y\n", 0, []api.Choice{chose("", api.Allow)}},
		{permission, "allow", "\n", statusFailed, nil},
		{permission, "", "\n", statusFailed, nil},
		{permission, "", "allow", statusFailed, nil},
		{permission, "", "deny\nnot now\n", 0, []api.Choice{chose("not now", api.Deny)}},
		{questions(2), "", "1, 2\n2 shades\n", 0, []api.Choice{chose("", "1", "2"), {Text: "2 shades"}}},
	} {
		b := newBench(t)
		if test.typed != "" {
			b.personTypes(test.typed)
		}
		returns(b, api.Show, asking(test.request))
		returns(b, api.Reply, api.None{})
		b.expect(test.status, strings.Fields("answer api "+test.line)...)
		want := []api.AnswerRequest{}
		if test.want != nil {
			want = append(want, api.AnswerRequest{Ref: ref("k7f3"), Answer: api.Answer{Request: "q1", Choices: test.want}})
		}
		if got := received(b, api.Reply); !reflect.DeepEqual(got, want) {
			t.Errorf("answer %s, typing %q: sent %+v", test.line, test.typed, got)
		}
	}
}

func TestAnAnswerToAClosedRequestNeverGoesToTheOpenOne(t *testing.T) {
	b := newBench(t)
	returns(b, api.Show, asking(permission))
	b.expect(statusFailed, "answer", "api", "allow", "--request", "q0")
	if got := received(b, api.Reply); len(got) != 1 || got[0].Request != "q0" {
		t.Errorf("sent %+v", got)
	}
}

func TestAnswerWaitsForAClaudeThatIsStarting(t *testing.T) {
	b := newBench(t)
	b.personTypes("allow\n")
	returns(b, api.Show, session(api.Starting))
	streams(b, api.Watch, false, changes(session(api.Starting), asking(permission))...)
	returns(b, api.Reply, api.None{})
	_, stderr := b.expect(0, "answer", "api")
	mentions(t, stderr, "rm -r build")
}

func TestNoPartOfACommandHidesInAControlSequence(t *testing.T) {
	b := newBench(t)
	returns(b, api.Show, asking(permission))
	stdout, _ := b.expect(0, "show", "api")
	mentions(t, stdout, "rm -r build", "kaiwu answer k7f3 OPTION --request q1")
	if strings.ContainsAny(stdout, "\x1b\a") {
		t.Errorf("printed %q", stdout)
	}
}
