// Userpath adds a folder to the user's PATH, or removes it. The installer
// does not do that itself, because NSIS cuts strings off at 1024 characters.
package main

import (
	"errors"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/windows/registry"
)

func main() {
	if len(os.Args) != 3 || (os.Args[1] != "add" && os.Args[1] != "remove") {
		log.Fatal("usage: userpath add|remove FOLDER")
	}
	if err := change(os.Args[2], os.Args[1] == "add"); err != nil {
		log.Fatal(err)
	}
}

func change(folder string, wanted bool) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, "Environment", registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	path, kind, err := key.GetStringValue("Path")
	if err != nil && !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	var entries []string
	if path != "" {
		entries = strings.Split(path, ";")
	}
	isFolder := func(entry string) bool { return strings.EqualFold(strings.TrimRight(entry, `\`), folder) }
	switch {
	case slices.ContainsFunc(entries, isFolder) == wanted:
		return nil
	case wanted:
		entries = append(entries, folder)
	default:
		entries = slices.DeleteFunc(entries, isFolder)
	}
	if kind == registry.SZ {
		return key.SetStringValue("Path", strings.Join(entries, ";"))
	}
	return key.SetExpandStringValue("Path", strings.Join(entries, ";"))
}
