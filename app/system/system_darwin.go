package system

import (
	"errors"

	"github.com/ebitengine/purego/objc"

	"kaiwu/app/cocoa"
)

// HasDock says whether users start the app with a click on the icon that also brings its window back.
const HasDock = true

// The activation policies: an app with a Dock icon and a menu bar, and one with neither, which LSUIElement asks for.
const regular, accessory = 0, 1

const terminateNow = 1

var policy = accessory

func application() objc.ID { return cocoa.Send(cocoa.Class("NSApplication"), "sharedApplication") }

// Join takes the place of GLFW's delegate, which refuses every request to quit and does not know of reopening.
// Call it from Fyne's OnStarted: GLFW has set its delegate by then, and it finishes launching only with the first event or window.
func Join(app App) (err error) {
	cocoa.Pooled(func() {
		glfw := cocoa.Send(application(), "delegate")
		if glfw == 0 {
			err = errors.New("GLFW has not started")
			return
		}
		launched := func(_ objc.ID, selector objc.SEL, notification objc.ID) {
			glfw.Send(selector, notification) // which gives the app a Dock icon
			setPolicy(policy)
			addCloseItem(app.CloseLabel)
		}
		// Cmd+Q, both Quit items, logout and restart all ask this. Any other answer would call a logout off.
		shouldTerminate := func(objc.ID, objc.SEL, objc.ID) uint {
			app.OnEnding()
			return terminateNow
		}
		reopen := func(objc.ID, objc.SEL, objc.ID, bool) (alsoDoTheUsual bool) {
			app.OnReopen()
			return true
		}
		var delegate objc.ID
		delegate, err = cocoa.NewDelegate("KaiwuApplicationDelegate", glfw.Class(),
			objc.MethodDef{Cmd: objc.RegisterName("applicationDidFinishLaunching:"), Fn: launched},
			objc.MethodDef{Cmd: objc.RegisterName("applicationShouldTerminate:"), Fn: shouldTerminate},
			objc.MethodDef{Cmd: objc.RegisterName("applicationShouldHandleReopen:hasVisibleWindows:"), Fn: reopen},
		)
		if err == nil {
			cocoa.Send(application(), "setDelegate:", delegate)
		}
	})
	return err
}

// addCloseItem gives Cmd+W to whichever window is in front, where it does what the close button does.
func addCloseItem(label string) {
	cocoa.Pooled(func() {
		cocoa.Send(cocoa.Send(application(), "windowsMenu"), "insertItemWithTitle:action:keyEquivalent:atIndex:",
			cocoa.String(label), objc.RegisterName("performClose:"), cocoa.String("w"), 0)
	})
}

// ComeForward is called before a window is shown. It puts the app into the Dock and Cmd+Tab, and gives it its menu bar.
func ComeForward() { setPolicy(regular) }

// StepBack is called when no window is open. It leaves only the icon in the menu bar.
func StepBack() { setPolicy(accessory) }

func setPolicy(wanted int) {
	policy = wanted
	cocoa.Pooled(func() {
		if int(cocoa.Send(application(), "activationPolicy")) != wanted {
			cocoa.Send(application(), "setActivationPolicy:", wanted)
		}
	})
}
