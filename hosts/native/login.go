package native

// LoginItem is a program that the desktop starts when the user logs in.
type LoginItem struct {
	// ID names the entry. It is fit to be a file's name.
	ID   string
	Argv []string
}
