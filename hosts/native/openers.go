package native

import (
	"slices"
	"strings"
)

// opening is a command that opens a terminal window.
type opening struct {
	argv []string
	kind commandKind
	// script, if there is one, goes into a file whose path is one more argument.
	script string
}

// commandKind is 0 for a terminal app, which may run until its window closes.
type commandKind int

const (
	// asksApp asks an app for the window, and ends with the answer.
	asksApp commandKind = iota + 1
	// getsConsole is the job itself, to which Windows gives a window.
	getsConsole
)

// opener says how the app at program is made to run job. Every word of the job must arrive as the text that it is.
type opener func(program string, job []string) opening

func withFlags(flags ...string) opener {
	return func(program string, job []string) opening {
		return opening{argv: slices.Concat([]string{program}, flags, job)}
	}
}

// inKonsole goes through a shell, whose quotes part each dollar sign from the name after it. Konsole expands $NAME in any argument.
func inKonsole(program string, job []string) opening {
	return withFlags("-e", "/bin/sh", "-c")(program, []string{"exec " + strings.ReplaceAll(shellWords(job), "$", "$''")})
}

// inWindowsTerminal escapes semicolons, at which it starts another command even inside quotes.
func inWindowsTerminal(program string, job []string) opening {
	job = slices.Clone(job)
	for i := range job {
		job[i] = strings.ReplaceAll(job[i], ";", `\;`)
	}
	return withFlags("--window", "new", "new-tab", "--")(program, job)
}

// inOwnConsole does not run conhost.exe, which opens no window when it is given standard handles.
func inOwnConsole(_ string, job []string) opening { return opening{argv: job, kind: getsConsole} }

func asMacApp(flags ...string) opener {
	return func(app string, job []string) opening {
		return opening{argv: slices.Concat([]string{"/usr/bin/open", "-n", "-a", app, "--args"}, flags, job), kind: asksApp}
	}
}

// inMacGhostty passes the job as one argument. Ghostty would take each word that names a file for a document, and offer to run that too.
func inMacGhostty(app string, job []string) opening {
	return asMacApp("--quit-after-last-window-closed=true")(app, []string{"--initial-command=" + shellWords(job)})
}

// asScriptFile is for an app that takes no command, but runs a script that it is asked to open. The script deletes itself.
func asScriptFile(app string, job []string) opening {
	return opening{argv: []string{"/usr/bin/open", "-a", app}, kind: asksApp, script: "#!/bin/sh\n/bin/rm -f \"$0\"\nexec " + shellWords(job) + "\n"}
}

// byAppleScript tells an app a statement, in which `job` stands for shell words. They reach the script as arguments, and are quoted there.
func byAppleScript(app, statement string) opener {
	script := `on run argv
set job to ""
repeat with argument in argv
	set job to job & quoted form of (argument as text) & " "
end repeat
tell application "` + app + `"
	` + statement + `
	activate
end tell
end run`
	return func(_ string, job []string) opening {
		return opening{argv: slices.Concat([]string{"/usr/bin/osascript", "-e", script}, job), kind: asksApp}
	}
}

// shellWords quotes words for a POSIX shell.
func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
