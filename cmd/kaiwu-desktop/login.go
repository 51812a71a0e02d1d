package main

import (
	"crypto/sha256"
	"fmt"
	"os"

	"kaiwu/engine/homedir"
	"kaiwu/hosts/native"
)

// setStartAtLogin keeps an entry for each home, so that a scratch home never touches the user's own.
func setStartAtLogin(home homedir.Home, on bool) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	item := native.LoginItem{ID: appID, Argv: []string{self, "--at-login"}}
	if moved := os.Getenv(homedir.Variable) != ""; moved {
		item.ID += fmt.Sprintf(".%.4x", sha256.Sum256([]byte(home.Data)))
		item.Argv = append(item.Argv, "--home", home.Data)
	}
	return item.Set(on)
}
