package tray

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"kaiwu/assets/icons"
	"kaiwu/hosts/native"
)

const (
	daemonName     = "org.freedesktop.Notifications"
	daemonPath     = "/org/freedesktop/Notifications"
	daemonPatience = 5 * time.Second
	// settling is how long a notification ignores an answer: it may have appeared or moved under a click that was meant for another.
	settling = 500 * time.Millisecond
)

// daemon is the desktop's notification service, and what has been sent to it.
type daemon struct {
	bus  *dbus.Conn
	sent map[string]*sentNotice
}

type sentNotice struct {
	notice
	at time.Time
	// id is the daemon's, or 0 once it no longer shows the notice.
	id uint32
}

func (n *Notifier) connect(Sender) (follow func(context.Context)) { return n.follow }

func (n *Notifier) follow(ctx context.Context) {
	bus, err := native.SessionBus(context.WithoutCancel(ctx))
	if err != nil {
		return
	}
	defer bus.Close()
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	// A bus that is gone closes signals.
	_ = bus.AddMatchSignal(dbus.WithMatchSender(daemonName), dbus.WithMatchInterface(daemonName))
	_ = bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, daemonName))

	d := daemon{bus: bus, sent: map[string]*sentNotice{}}
	defer d.show(nil)
	for {
		select {
		case <-ctx.Done():
			return
		case notices := <-n.wanted:
			d.show(notices)
		case signal, open := <-signals:
			if !open {
				return
			}
			if action := d.hear(signal); action.Verb != Nothing {
				n.act(action)
			}
		}
	}
}

func (d daemon) call(method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), daemonPatience)
	defer cancel()
	return d.bus.Object(daemonName, daemonPath).CallWithContext(ctx, daemonName+"."+method, 0, args...)
}

func (d daemon) show(notices []notice) {
	for key, sent := range d.sent {
		if !slices.ContainsFunc(notices, func(n notice) bool { return n.key == key }) {
			if delete(d.sent, key); sent.id != 0 {
				d.call("CloseNotification", sent.id)
				d.moveOthers(sent)
			}
		}
	}
	for _, n := range notices {
		if d.sent[n.key] == nil {
			id, err := d.notify(n)
			if err != nil {
				slog.Warn("a notification could not be shown", "error", err)
			}
			d.sent[n.key] = &sentNotice{n, time.Now(), id}
			d.moveOthers(d.sent[n.key])
		}
	}
}

// moveOthers notes that the rest of the stack shifts when one notification comes or goes.
func (d daemon) moveOthers(cause *sentNotice) {
	for _, sent := range d.sent {
		if sent != cause {
			sent.at = time.Now()
		}
	}
}

// buttonKey names the request too, so that no mistake about an id can answer another.
func (n notice) buttonKey(index int) string { return n.key + "/" + strconv.Itoa(index) }

func (d daemon) notify(n notice) (id uint32, err error) {
	var can []string
	if err := d.call("GetCapabilities").Store(&can); err != nil {
		return 0, err
	}
	if slices.Contains(can, "body-markup") {
		// GNOME would show a numbered entity, such as html.EscapeString makes of a quote, as it is written.
		n.body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(n.body)
	}
	var actions []string
	if slices.Contains(can, "actions") {
		actions = []string{"default", "Kaiwu"}
		for i, button := range n.buttons {
			if slices.Contains(can, "body") { // the command is in the body
				actions = append(actions, n.buttonKey(i), button.Label)
			}
		}
	}
	expiry, icon := int32(-1), icons.Logo
	if n.lasting {
		expiry, icon = 0, icons.LogoNeedsYou
	}
	hints := map[string]dbus.Variant{"image-data": dbus.MakeVariant(picture(icon)), "transient": dbus.MakeVariant(!n.lasting)}
	err = d.call("Notify", "Kaiwu", uint32(0), "", n.title, n.body, actions, hints, expiry).Store(&id)
	return id, err
}

type rawImage struct {
	Width, Height, Stride int32
	HasAlpha              bool
	Bits, Channels        int32
	Pixels                []byte
}

func picture(icon icons.Icon) rawImage {
	const side = 48
	drawn := image.NewNRGBA(image.Rect(0, 0, side, side))
	draw.Draw(drawn, drawn.Rect, icon.Draw(side, color.NRGBA{}), image.Point{}, draw.Src)
	return rawImage{side, side, int32(drawn.Stride), true, 8, 4, drawn.Pix}
}

// hear returns what the user has chosen, if the signal says that they did.
func (d daemon) hear(signal *dbus.Signal) Action {
	if len(signal.Body) < 2 {
		return Action{}
	}
	for _, sent := range d.sent {
		switch ours := sent.id != 0 && signal.Body[0] == sent.id; {
		case signal.Name == "org.freedesktop.DBus.NameOwnerChanged" && signal.Body[1] != "": // the next daemon counts from 1 again
			sent.id = 0
		case ours && signal.Name == daemonName+".NotificationClosed":
			sent.id = 0
			d.moveOthers(sent)
		case ours && signal.Body[1] == "default":
			return sent.open
		}
		for i, button := range sent.buttons {
			if signal.Body[1] == sent.buttonKey(i) && (button.Action.Verb != Answer || time.Since(sent.at) > settling) {
				return button.Action
			}
		}
	}
	return Action{}
}
