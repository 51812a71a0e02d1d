package main

import (
	"fmt"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/term"

	"kaiwu/engine/api"
)

// readSecrets asks for each secret without showing it or, with no terminal, takes one line of standard input for each.
func (c *cli) readSecrets(profile api.Profile) (api.Secrets, error) {
	secrets := api.Secrets{Values: map[string]string{}}
	if !profile.UsesKeyring() {
		return secrets, nil
	}
	var lines []string
	var err error
	typed := isTerminal(os.Stdin)
	if !typed {
		input, err := c.readInput()
		if err != nil {
			return secrets, err
		}
		lines = strings.Split(input, "\n")
	}
	next := func(question, name string) (secret string) {
		if typed && err == nil {
			secret, err = c.askHidden(c.format("profile.ask."+question, api.Args{Name: name}))
		} else if len(lines) > 0 {
			secret, lines = strings.TrimSuffix(lines[0], "\r"), lines[1:]
		}
		return secret
	}
	if profile.CredentialInKeyring() {
		secrets.Credential = next(string(profile.Credential), "")
	}
	if profile.ProxyPassword {
		secrets.ProxyPassword = next("proxy_password", "")
	}
	for _, variable := range profile.Variables {
		if variable.From == "" {
			secrets.Values[variable.Name] = next("value", variable.Name)
		}
	}
	if strings.TrimSpace(strings.Join(lines, "")) != "" {
		err = c.failure("profile.extra_lines", api.Args{})
	}
	return secrets, err
}

func (c *cli) askHidden(question string) (string, error) {
	terminal := int(os.Stdin.Fd())
	before, err := term.GetState(terminal)
	if err != nil {
		return "", c.failure("input_failed", api.Args{Detail: err.Error()})
	}
	ctx, stop := signal.NotifyContext(c.ctx, os.Interrupt) // or Ctrl+C would leave the terminal without its echo
	defer stop()
	defer c.tell("")
	fmt.Fprint(c.stderr, plain(question)+" ")
	typed := make(chan []byte, 1)
	go func() {
		defer close(typed)
		if secret, err := term.ReadPassword(terminal); err == nil {
			typed <- secret
		}
	}()
	select {
	case secret, ok := <-typed:
		if ok {
			return string(secret), nil
		}
	case <-ctx.Done():
		_ = term.Restore(terminal, before)
	}
	return "", c.cancelled()
}
