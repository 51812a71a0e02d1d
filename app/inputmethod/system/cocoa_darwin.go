package system

import (
	"log/slog"
	"math"
	"unicode/utf16"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"kaiwu/app/cocoa"
	"kaiwu/app/inputmethod"
)

type nsRange struct{ Location, Length uint }

type nsRect struct{ X, Y, Width, Height float64 }

const commandKey = 1 << 20 // NSEventModifierFlagCommand

// noRange begins at NSNotFound.
var noRange = nsRange{Location: math.MaxInt}

var sel = objc.RegisterName

// views replaces the text input methods of GLFW's view. As they come, they report each key before the
// input method has seen it, show no composition, and put the candidates in the screen's corner.
type views struct {
	windows inputmethod.Windows
	// keyboards has one for each view that has been typed into.
	keyboards map[objc.ID]*inputmethod.Keyboard

	// These are the methods as they were.
	reportKey, interpretKeys func(view objc.ID, name objc.SEL, argument objc.ID)
	insertText               func(view objc.ID, name objc.SEL, text objc.ID, replaced nsRange)
	dealloc                  func(view objc.ID, name objc.SEL)
}

// Start connects the windows to the input method.
func Start(windows inputmethod.Windows) inputmethod.System {
	v := &views{windows: windows, keyboards: map[objc.ID]*inputmethod.Keyboard{}}
	if class := objc.GetClass("GLFWContentView"); class != 0 {
		v.takeOver(class)
	} else {
		slog.Warn("cannot follow the input method: GLFW's view has another name")
	}
	return v
}

func (v *views) takeOver(class objc.Class) {
	var (
		methodOf      func(objc.Class, objc.SEL) uintptr
		codeOf        func(method uintptr) uintptr
		typesOf       func(method uintptr) uintptr
		replaceMethod func(class objc.Class, name objc.SEL, code objc.IMP, types uintptr) uintptr
	)
	purego.RegisterLibFunc(&methodOf, purego.RTLD_DEFAULT, "class_getInstanceMethod")
	purego.RegisterLibFunc(&codeOf, purego.RTLD_DEFAULT, "method_getImplementation")
	purego.RegisterLibFunc(&typesOf, purego.RTLD_DEFAULT, "method_getTypeEncoding")
	purego.RegisterLibFunc(&replaceMethod, purego.RTLD_DEFAULT, "class_replaceMethod")
	// An inherited method is overridden, so other views keep it.
	replace := func(name string, code objc.IMP) (former uintptr) {
		method := methodOf(class, sel(name))
		former = codeOf(method)
		replaceMethod(class, sel(name), code, typesOf(method))
		return former
	}

	// Otherwise Cocoa keeps Ctrl+Q, to quote the next key, and that would look like a key that the input method took.
	cocoa.Pooled(func() {
		unbound := cocoa.Send(cocoa.Class("NSDictionary"), "dictionaryWithObject:forKey:", cocoa.String(""), cocoa.String("NSQuotedKeystrokeBinding"))
		cocoa.Send(cocoa.Send(cocoa.Class("NSUserDefaults"), "standardUserDefaults"), "registerDefaults:", unbound)
	})

	// GLFW's keyDown: reports the key and then calls interpretKeyEvents:. With that emptied, it only reports.
	purego.RegisterFunc(&v.interpretKeys, replace("interpretKeyEvents:", objc.NewIMP(func(objc.ID, objc.SEL, objc.ID) {})))
	purego.RegisterFunc(&v.reportKey, replace("keyDown:", objc.NewIMP(v.keyDown)))
	purego.RegisterFunc(&v.insertText, replace("insertText:replacementRange:", objc.NewIMP(func(view objc.ID, _ objc.SEL, text objc.ID, _ nsRange) {
		v.keyboard(view).Insert(goString(text))
	})))
	purego.RegisterFunc(&v.dealloc, replace("dealloc", objc.NewIMP(func(view objc.ID, name objc.SEL) {
		v.dealloc(view, name)
		delete(v.keyboards, view) // the next view may get the same address
	})))
	replace("setMarkedText:selectedRange:replacementRange:", objc.NewIMP(func(view objc.ID, _ objc.SEL, text objc.ID, selected, _ nsRange) {
		v.keyboard(view).Mark(inputmethod.FromUTF16(goString(text), selected.Location+selected.Length))
	}))
	replace("unmarkText", objc.NewIMP(func(view objc.ID, _ objc.SEL) { v.keyboard(view).Unmark() }))
	replace("doCommandBySelector:", objc.NewIMP(func(view objc.ID, _, _ objc.SEL) { v.keyboard(view).Command() }))
	replace("hasMarkedText", objc.NewIMP(func(view objc.ID, _ objc.SEL) bool { return v.keyboard(view).Composition().Text != "" }))
	replace("markedRange", objc.NewIMP(v.markedRange))
	replace("selectedRange", objc.NewIMP(v.selectedRange))
	replace("firstRectForCharacterRange:actualRange:", objc.NewIMP(v.caretOnScreen))
}

func windowOf(view objc.ID) inputmethod.Window { return inputmethod.Window(cocoa.Send(view, "window")) }

func (v *views) keyboard(view objc.ID) *inputmethod.Keyboard {
	if v.keyboards[view] == nil {
		v.keyboards[view] = &inputmethod.Keyboard{
			Show: func(composition inputmethod.Composition) { v.windows.Compose(windowOf(view), composition) },
			Type: func(text string) {
				v.insertText(view, sel("insertText:replacementRange:"), cocoa.String(text), noRange)
			},
		}
	}
	return v.keyboards[view]
}

func (v *views) keyDown(view objc.ID, name objc.SEL, event objc.ID) {
	key := inputmethod.Key{
		Characters: cocoa.GoString(cocoa.Send(event, "characters")),
		Shortcut:   cocoa.Send(event, "modifierFlags")&commandKey != 0,
		Report:     func() { v.reportKey(view, name, event) },
	}
	v.keyboard(view).Press(key, func() {
		v.interpretKeys(view, sel("interpretKeyEvents:"), cocoa.Send(cocoa.Class("NSArray"), "arrayWithObject:", event))
	})
}

// To the input method, the view holds no text but the composition.
func (v *views) markedRange(view objc.ID, _ objc.SEL) nsRange {
	if marked := []rune(v.keyboard(view).Composition().Text); len(marked) > 0 {
		return nsRange{Length: uint(len(utf16.Encode(marked)))}
	}
	return noRange
}

func (v *views) selectedRange(view objc.ID, _ objc.SEL) nsRange {
	composition := v.keyboard(view).Composition()
	return nsRange{Location: uint(len(utf16.Encode([]rune(composition.Text)[:composition.Cursor])))}
}

// caretOnScreen gives one answer for every range. Cocoa measures upwards, from the bottom.
func (v *views) caretOnScreen(view objc.ID, _ objc.SEL, _ nsRange, _ *nsRange) nsRect {
	window := windowOf(view)
	if window == 0 {
		return nsRect{}
	}
	caret, _ := v.windows.Caret(window)
	content := objc.Send[nsRect](view, sel("frame"))
	inWindow := nsRect{X: content.X + float64(caret.X), Y: content.Y + content.Height - float64(caret.Y+caret.Height), Height: float64(caret.Height)}
	return objc.Send[nsRect](objc.ID(window), sel("convertRectToScreen:"), inWindow)
}

func (v *views) CaretMoved(window inputmethod.Window) {
	cocoa.Pooled(func() {
		view := cocoa.Send(objc.ID(window), "contentView")
		cocoa.Send(cocoa.Send(view, "inputContext"), "invalidateCharacterCoordinates")
	})
}

// goString reads an NSString or an NSAttributedString.
func goString(text objc.ID) string {
	if objc.Send[bool](text, sel("isKindOfClass:"), objc.GetClass("NSAttributedString")) {
		text = cocoa.Send(text, "string")
	}
	return cocoa.GoString(text)
}
