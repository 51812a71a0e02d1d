package session

// WorksInBackground reports whether Claude runs a command or a subagent in the background that would end with the engine.
func (s *Session) WorksInBackground() (works bool) {
	_ = s.do(func() error {
		l := s.current.Load()
		works = l != nil && l.status.Background
		return nil
	})
	return works
}
