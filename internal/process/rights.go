package process

// rights say as whom a process runs on Windows, and whether as an administrator. The user is "" if it cannot be read.
type rights struct {
	user     string
	elevated bool
}

// exceed reports whether these are the elevated form of the other rights. Another user's are never that:
// whoever elevates with an administrator's password becomes that account, which has a Kaiwu of its own.
func (r rights) exceed(other rights) bool {
	return r.user != "" && r.user == other.user && r.elevated && !other.elevated
}
