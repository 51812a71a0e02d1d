package api

// Repeatable reports whether the call may be made again when the engine went away without answering, so that nobody
// knows whether it took effect. That is safe for streams and for the methods that only read. It is also safe for Send,
// because the engine recognises a message by its id, and for SetSetting and OpenShell, where twice is the same as once.
func (c Call) Repeatable() bool {
	switch c.Method {
	case string(EngineStatus), string(Doctor), string(FindClaude), string(InspectClaude), string(InspectHosts),
		string(ListSettings), string(ListProfiles), string(CheckKeyring),
		string(List), string(Show), string(ListCommands), string(Attach), string(OpenShell), string(Screen), string(ReadDraft),
		string(ListHistory), string(ReadHistory),
		string(ListChanges), string(ReadDiff), string(Branch), string(CompleteFile), string(ListComments),
		string(Send), string(SetSetting):
		return true
	}
	return c.Follows
}
