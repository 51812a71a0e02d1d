package ui

// Act does what is bound to the keys, for a control that keeps all keys from the canvas. It reports whether anything is.
func (s *Screen) Act(keys Keys) bool {
	act, bound := s.bound[keys.Shortcut().ShortcutName()]
	if bound {
		act()
	}
	return bound
}
