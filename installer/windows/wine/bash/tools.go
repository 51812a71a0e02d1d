package main

import (
	"errors"
	"io"
	"os"
	"regexp"
	"time"

	"mvdan.cc/sh/v3/interp"
)

// tools are the programs that the scenarios' commands use, in the one form that they use each.
var tools = map[string]func(args []string) error{"touch": touch, "sleep": sleep, "grep": grep}

func touch(paths []string) error {
	for _, path := range paths {
		file, err := os.OpenFile(native(path), os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return err
		}
		if err := file.Close(); err != nil {
			return err
		}
	}
	return nil
}

func sleep(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: sleep SECONDS")
	}
	length, err := time.ParseDuration(args[0] + "s")
	time.Sleep(length)
	return err
}

func grep(args []string) error {
	if len(args) != 2 || args[0] != "-q" {
		return errors.New("usage: grep -q PATTERN")
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	found, err := regexp.Match(args[1], input)
	if err == nil && !found {
		return interp.ExitStatus(1)
	}
	return err
}
