package inputmethod

// Key is a key that has gone down.
type Key struct {
	// Characters is what it types without an input method.
	Characters string
	// Shortcut is true while Cmd is held.
	Shortcut bool
	// Report gives the key to the app.
	Report func()
}

// Keyboard decides which keys reach a window on macOS. The system does not say there that the input
// method has taken a key. Instead, while it interprets the key, it calls back with text to mark as
// a composition, text to insert, or a command that it leaves to the app. A key with no call back was taken too.
type Keyboard struct {
	// Type gives text to the app, and Show a composition.
	Type func(string)
	Show func(Composition)

	composition Composition
	// undecided is the key that is being interpreted, until it is reported.
	undecided *Key
}

// Composition returns the text that is marked.
func (k *Keyboard) Composition() Composition { return k.composition }

func (k *Keyboard) composing() bool { return k.composition.Text != "" }

// Press has the system interpret a key, and reports it unless the input method takes it.
func (k *Keyboard) Press(key Key, interpret func()) {
	k.undecided = &key
	if key.Shortcut && !k.composing() { // the system need not call back for these
		k.report()
	}
	interpret()
	k.undecided = nil
}

func (k *Keyboard) report() {
	if key := k.undecided; key != nil {
		k.undecided = nil
		key.Report()
	}
}

// Mark replaces the composition.
func (k *Keyboard) Mark(composition Composition) {
	if composition != k.composition {
		k.composition = composition
		k.Show(composition)
	}
}

// Insert types text in place of the composition. A key that only types its own characters is the app's:
// Space also presses buttons.
func (k *Keyboard) Insert(text string) {
	if !k.composing() && k.undecided != nil && k.undecided.Characters == text {
		k.report()
	}
	k.Mark(Composition{})
	k.Type(text)
}

// Unmark keeps the composition as it stands, as ordinary text.
func (k *Keyboard) Unmark() {
	if k.composing() {
		k.Insert(k.composition.Text)
	}
}

// Command says that the input method had no use for the key. During a composition the app has none either.
func (k *Keyboard) Command() {
	if !k.composing() {
		k.report()
	}
}
