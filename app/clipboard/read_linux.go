package clipboard

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"
)

const latin1 = "STRING"

// The types to ask for, the best first. Toolkits offer to convert to many, and those that lose nothing come before JPEG and GIF.
var (
	textTypes  = []string{"UTF8_STRING", "text/plain;charset=utf-8", latin1}
	imageTypes = []string{"image/png", "image/tiff", "image/bmp", "image/x-bmp", "image/x-MS-bmp", "image/jpeg", "image/webp", "image/gif"}
)

func init() {
	xgb.Logger.SetOutput(io.Discard) // it remarks on every display that needs no password
}

func readText(ctx context.Context, ownWindow uintptr) (string, error) {
	s, err := openSelection(ctx)
	if err != nil { // Xlib knows more ways to reach a display
		return "", ErrAskToolkit
	}
	// The toolkit could not answer a request now: its thread is waiting for this text.
	if client := ^uintptr(s.setup.ResourceIdMask); ownWindow != 0 && uintptr(s.owner)&client == ownWindow&client {
		return "", ErrAskToolkit
	}
	text, kind, err := s.best(textTypes)
	if kind == latin1 && err == nil {
		text, err = charmap.ISO8859_1.NewDecoder().Bytes(text)
	}
	return string(text), err
}

func readImage(ctx context.Context) ([]byte, error) {
	s, err := openSelection(ctx)
	if err != nil {
		return nil, err
	}
	file, _, err := s.best(imageTypes)
	return file, err
}

// selection is X11's clipboard. Its owner delivers the content by writing a property of a window of ours.
type selection struct {
	conn          *xgb.Conn
	setup         *xproto.SetupInfo
	owner, window xproto.Window
	atoms         map[string]xproto.Atom
}

// openSelection makes a connection that lasts as long as ctx, so that a late answer never reaches the next paste.
func openSelection(ctx context.Context) (*selection, error) {
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, conn.Close)
	s := &selection{conn: conn, setup: xproto.Setup(conn), atoms: map[string]xproto.Atom{}}
	if err := s.lookUpAtoms(slices.Concat([]string{"CLIPBOARD", "TARGETS", "INCR"}, textTypes, imageTypes)); err != nil {
		return nil, err
	}
	if s.window, err = xproto.NewWindowId(conn); err != nil {
		return nil, err
	}
	xproto.CreateWindow(conn, 0, s.window, s.setup.DefaultScreen(conn).Root, 0, 0, 1, 1, 0,
		xproto.WindowClassInputOnly, 0, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	held, err := xproto.GetSelectionOwner(conn, s.atoms["CLIPBOARD"]).Reply()
	if err != nil {
		return nil, err
	}
	s.owner = held.Owner
	return s, nil
}

func (s *selection) lookUpAtoms(names []string) error {
	asked := map[string]xproto.InternAtomCookie{}
	for _, name := range names {
		asked[name] = xproto.InternAtom(s.conn, false, uint16(len(name)), name)
	}
	for name, cookie := range asked {
		reply, err := cookie.Reply()
		if err != nil {
			return err
		}
		s.atoms[name] = reply.Atom
	}
	return nil
}

// best returns the content in the first of these types that the owner offers and delivers.
// Some owners answer any request with the one thing that they have, so a type that is not offered is not asked for.
func (s *selection) best(kinds []string) (content []byte, kind string, err error) {
	listed, err := s.convert("TARGETS")
	if err != nil {
		return nil, "", err
	}
	offered := map[xproto.Atom]bool{}
	for ; len(listed) >= 4; listed = listed[4:] {
		offered[xproto.Atom(xgb.Get32(listed))] = true
	}
	for _, kind := range kinds {
		if len(offered) == 0 || offered[s.atoms[kind]] { // old programs give no list
			if content, err := s.convert(kind); len(content) > 0 || err != nil {
				return content, kind, err
			}
		}
	}
	return nil, "", nil
}

// convert returns the content in one type, or nothing if the owner refuses.
func (s *selection) convert(kind string) ([]byte, error) {
	property := s.atoms[kind]
	xproto.ConvertSelection(s.conn, s.window, s.atoms["CLIPBOARD"], s.atoms[kind], property, xproto.TimeCurrentTime)
	answer, err := await(s.conn, func(answer xproto.SelectionNotifyEvent) bool { return answer.Target == s.atoms[kind] })
	if err != nil || answer.Property == xproto.AtomNone {
		return nil, err
	}
	whole, err := s.take(property, mostBytes)
	if err != nil {
		return nil, err
	}
	if whole.Type == s.atoms["INCR"] {
		return s.takeInParts(property)
	}
	return whole.Value, nil
}

// takeInParts receives large content. Each part that is taken makes the owner write the next, and an empty one is the last.
func (s *selection) takeInParts(property xproto.Atom) (content []byte, err error) {
	written := func(change xproto.PropertyNotifyEvent) bool {
		return change.Atom == property && change.State == xproto.PropertyNewValue
	}
	for {
		if _, err := await(s.conn, written); err != nil {
			return nil, err
		}
		part, err := s.take(property, mostBytes-len(content))
		if err != nil {
			return nil, err
		}
		if part.Type != xproto.AtomNone && len(part.Value) == 0 {
			return content, nil
		}
		content = append(content, part.Value...)
	}
}

// take reads a property of at most so many bytes, and deletes it.
func (s *selection) take(property xproto.Atom, most int) (*xproto.GetPropertyReply, error) {
	reply, err := xproto.GetProperty(s.conn, true, s.window, property, xproto.GetPropertyTypeAny, 0, uint32(most/4)).Reply()
	if err == nil && reply.BytesAfter > 0 {
		return nil, errOverfull
	}
	return reply, err
}

func await[Event xgb.Event](conn *xgb.Conn, wanted func(Event) bool) (found Event, err error) {
	for {
		next, err := conn.WaitForEvent()
		if err != nil {
			return found, err
		}
		if next == nil {
			return found, errors.New("the connection to the display has closed")
		}
		if event, is := next.(Event); is && wanted(event) {
			return event, nil
		}
	}
}
