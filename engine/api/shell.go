package api

// OpenShell returns the command that joins a session's shell. If none runs, it starts the caller's in the session's folder.
// The shell runs until it exits or the session is removed.
var OpenShell = Method[ShellRequest, AttachCommand]("shell.open")

// ShellRequest names a session. The caller's environment is for a shell that has to be started.
type ShellRequest struct {
	Ref
	Caller
}
