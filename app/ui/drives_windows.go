package ui

import "golang.org/x/sys/windows"

// drives lists the root of each drive without touching it: one on a lost network would take long to answer.
func drives() (roots []string) {
	present, _ := windows.GetLogicalDrives() // a path can still be typed
	for letter := 'A'; letter <= 'Z'; letter++ {
		if present&(1<<(letter-'A')) != 0 {
			roots = append(roots, string(letter)+`:\`)
		}
	}
	return roots
}
