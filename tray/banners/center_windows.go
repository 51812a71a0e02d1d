package banners

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows/registry"
)

// The interfaces and methods of Windows.UI.Notifications and Windows.Data.Xml.Dom, as the Windows SDK's headers have them.
var (
	managerStatics  = guid("50AC103F-D235-4598-BBEF-98FE4D1A3AD4")
	managerStatics2 = guid("7AB93C52-0E48-4750-BA9D-1A4113981847")
	toastFactory    = guid("04124B20-82C6-4229-B109-FD9ED4662B53")
	toast2          = guid("9DFB9FD1-143A-490E-90BF-B9FBA7132DE7")
	xmlDocument     = guid("F7F3A506-1E87-42D6-BCFB-B8C809FA5494")
	xmlDocumentIO   = guid("6CD0E74E-EE65-4489-9EBF-CA43E87BA637")
)

const (
	createNotifierWithID   = firstOwn + 1           // IToastNotificationManagerStatics
	getHistory             = firstOwn               // IToastNotificationManagerStatics2
	createToast            = firstOwn               // IToastNotificationFactory
	putTag, putGroup       = firstOwn, firstOwn + 2 // IToastNotification2
	show                   = firstOwn               // IToastNotifier
	removeGroupedTagWithID = firstOwn + 2           // IToastNotificationHistory
	loadXML                = firstOwn               // IXmlDocumentIO

	managerClass = "Windows.UI.Notifications.ToastNotificationManager"
	group        = "sessions"
)

type center struct {
	appID         string
	stopListening func()
}

// Open makes the app known to Windows, and listens for clicks. Call it once in a process.
func Open(app App) (Center, error) {
	if err := cmp.Or(combase.Load(), register(app)); err != nil {
		return nil, err
	}
	stop, err := listen(app.OnClick)
	if err != nil {
		return nil, err
	}
	return center{app.ID, stop}, nil
}

func (n center) Close() { n.stopListening() }

// register names the app's icon, and the program to tell of a click. It is done at each start, since a copy from the zip has no installer and may move.
func register(app App) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	icon, key := filepath.Join(app.Dir, "notification.png"), `AppUserModelId\`+app.ID
	return cmp.Or(
		os.WriteFile(icon, app.Icon, 0o600),
		setClassValue(key, "DisplayName", app.Name),
		setClassValue(key, "IconUri", icon),
		setClassValue(key, "CustomActivator", activatorClass.String()),
		setClassValue(`CLSID\`+activatorClass.String()+`\LocalServer32`, "", `"`+self+`"`),
	)
}

func setClassValue(path, name, value string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Classes\`+path, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue(name, value)
}

func (n center) Show(_ context.Context, banner Banner) error {
	source, err := banner.toastXML()
	if err != nil {
		return err
	}
	var c calls
	document := c.as(c.instance("Windows.Data.Xml.Dom.XmlDocument"), xmlDocument)
	c.method(c.as(document, xmlDocumentIO), loadXML, c.text(source))

	var toast, notifier *object
	factory := c.factory("Windows.UI.Notifications.ToastNotification", toastFactory)
	c.method(factory, createToast, uintptr(unsafe.Pointer(document)), uintptr(unsafe.Pointer(&toast)))
	named := c.as(c.own(toast), toast2)
	c.method(named, putTag, c.text(toastTag(banner.ID)))
	c.method(named, putGroup, c.text(group))

	c.method(c.factory(managerClass, managerStatics), createNotifierWithID, c.text(n.appID), uintptr(unsafe.Pointer(&notifier)))
	c.method(c.own(notifier), show, uintptr(unsafe.Pointer(toast)))
	return c.end()
}

func (n center) Withdraw(id string) error {
	var c calls
	var history *object
	c.method(c.factory(managerClass, managerStatics2), getHistory, uintptr(unsafe.Pointer(&history)))
	c.method(c.own(history), removeGroupedTagWithID, c.text(toastTag(id)), c.text(group), c.text(n.appID))
	return c.end()
}

// toastTag fits an id into the sixteen characters by which Windows finds a notification again.
func toastTag(id string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(id))) }
