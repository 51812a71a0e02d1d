package prompt

import "strings"

// ForTeammate returns the text to type for a message to the teammate with this name.
func ForTeammate(name, text string) string { return Prepare("@"+name+" "+text, false) }

// ForLead keeps a text that begins with a teammate's name from going to that teammate.
func ForLead(text string) string { return " " + text }

// AsShellCommand returns what has to be typed to get this text into the box in shell mode.
func AsShellCommand(text string) string { return "!" + text }

// MayOpenMenu reports whether Claude may show a menu of commands or files for a box with this text.
func MayOpenMenu(text string) bool { return strings.ContainsAny(text, "/@") }

// Images counts the chips that stand for images in the text of the box.
func Images(text string) int { return strings.Count(text, "[Image #") }

// MayEndInChip is for a box that is cut off, so that only the end of a chip shows.
func (o Outline) MayEndInChip() bool { return strings.HasSuffix(string(o), "]") }
