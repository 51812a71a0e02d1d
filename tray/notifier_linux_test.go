package tray

import (
	"testing"

	"github.com/godbus/dbus/v5"
)

func TestADoubleClickDoesNotAnswerTheNotificationThatMovesUp(t *testing.T) {
	d := daemon{sent: map[string]*sentNotice{}}
	for id, key := range map[uint32]string{1: "first", 2: "second"} {
		d.sent[key] = &sentNotice{notice: notice{key: key, buttons: []Item{{Action: Action{Verb: Answer, Request: key}}}}, id: id}
	}
	click := func(key string) Action {
		return d.hear(&dbus.Signal{Name: daemonName + ".ActionInvoked", Body: []any{d.sent[key].id, d.sent[key].buttonKey(0)}})
	}
	if action := click("first"); action.Request != "first" {
		t.Fatalf("the first click did %+v", action)
	}
	d.hear(&dbus.Signal{Name: daemonName + ".NotificationClosed", Body: []any{uint32(1), uint32(2)}})
	if action := click("second"); action.Verb != Nothing {
		t.Errorf("the second click did %+v", action)
	}
}
