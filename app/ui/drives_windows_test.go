package ui

import (
	"os"
	"slices"
	"testing"

	"golang.org/x/sys/windows"
)

func TestTheTopOfADriveListsTheOtherDrives(t *testing.T) {
	letter := 'Y'
	for slices.Contains(drives(), string(letter)+`:\`) {
		letter--
	}
	name, folder := windows.StringToUTF16Ptr(string(letter)+":"), t.TempDir()
	if err := windows.DefineDosDevice(0, name, windows.StringToUTF16Ptr(folder)); err != nil {
		t.Fatal(err)
	}
	defer windows.DefineDosDevice(windows.DDD_REMOVE_DEFINITION, name, nil) //nolint:errcheck // it ends with the login anyway

	other, system := string(letter)+`:\`, os.Getenv("SystemDrive")+`\`
	lists := func(typed, path string) bool {
		return slices.Contains(foldersAfter(typed, false), folderChoice{label: path, path: path})
	}
	if !lists(system, other) || !lists(other, system) {
		t.Errorf("%s lists %v, and %s lists %v", system, foldersAfter(system, false), other, foldersAfter(other, false))
	}
	if lists(system, system) || lists(folder+`\`, other) {
		t.Error("a drive is listed in itself, or in a folder")
	}
}
