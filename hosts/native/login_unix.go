//go:build !windows

package native

import (
	"encoding/xml"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Set adds or removes the entry. One that starts the right command stays as it is,
// since the user may have edited it in the desktop's own settings.
func (item LoginItem) Set(on bool) error {
	path, command, content, err := item.file(runtime.GOOS)
	if err != nil {
		return err
	}
	present, err := os.ReadFile(path)
	switch {
	case !on && errors.Is(err, fs.ErrNotExist), on && strings.Contains(string(present), command):
		return nil
	case !on:
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

// file returns where the entry belongs, the part of it that is the command, and all of it.
func (item LoginItem) file(system string) (path, command, content string, err error) {
	if system == "darwin" {
		home, err := os.UserHomeDir()
		command = plistArguments(item.Argv)
		return filepath.Join(home, "Library", "LaunchAgents", item.ID+".plist"), command, xml.Header + `<plist version="1.0"><dict>
<key>Label</key><string>` + item.ID + `</string>
<key>ProgramArguments</key>` + command + `
<key>RunAtLoad</key><true/>
<key>ProcessType</key><string>Interactive</string>
</dict></plist>
`, err
	}
	config, err := os.UserConfigDir()
	command = "Exec=" + execLine(item.Argv) + "\n"
	return filepath.Join(config, "autostart", item.ID+".desktop"), command, "[Desktop Entry]\nType=Application\nName=Kaiwu\nIcon=kaiwu\n" + command, err
}

func plistArguments(argv []string) string {
	list, _ := xml.Marshal(struct { // strings always encode
		XMLName xml.Name `xml:"array"`
		Items   []string `xml:"string"`
	}{Items: argv})
	return string(list)
}

// execLine quotes as a desktop entry needs it: once for the command, and once more for the file.
func execLine(argv []string) string {
	quote := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`, "\r", `\r`)
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = `"` + quote.Replace(word) + `"`
	}
	return strings.Join(words, " ")
}
