package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kaiwu/engine/api"
)

// readInput returns standard input, up to one byte more than a message may have.
func (c *cli) readInput() (string, error) {
	withoutBOM := transform.NewReader(c.stdin, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(withoutBOM, api.MaxMessageBytes+1))
	if err != nil {
		return "", c.failure("input_failed", api.Args{Detail: err.Error()})
	}
	return string(text), nil
}

// messageText returns arg, or standard input for "-", if it can be a message.
func (c *cli) messageText(arg string) (_ string, err error) {
	if arg == "-" {
		if arg, err = c.readInput(); err != nil {
			return "", err
		}
	}
	return arg, api.CheckText(arg)
}

// ask returns the line that the person types. The end of input cancels the command.
func (c *cli) ask(question string) (string, error) {
	fmt.Fprint(c.stderr, plain(question)+" ")
	line, err := c.stdin.ReadString('\n')
	if err != nil {
		c.tell("")
		return "", c.cancelled()
	}
	return strings.TrimSpace(line), nil
}

// confirm returns nil only for a clear yes.
func (c *cli) confirm(question string) error {
	reply, err := c.ask(question + " [y/N]")
	if err == nil && !slices.Contains([]string{"y", "yes", "ｙ", "是"}, strings.ToLower(reply)) {
		return c.cancelled()
	}
	return err
}

func (c *cli) cancelled() error { return c.failure("cancelled", api.Args{}) }
