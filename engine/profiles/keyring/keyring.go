// Package keyring keeps secrets in the system's keyring.
//
// Each call runs in a process of its own, `kaiwu keyring`. The library has no deadline and knows only one
// session bus, while the engine serves callers from many logins and must be able to give up on a call.
package keyring

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"time"

	system "github.com/zalando/go-keyring"

	"kaiwu/engine/api"
	"kaiwu/internal/process"
)

// Service is the name under which the keyring lists Kaiwu's items.
const Service = "Kaiwu"

const (
	// patience leaves time to type a password into the keyring's own prompt.
	patience      = 20 * time.Second
	checkPatience = 5 * time.Second
)

// Why the keyring did not do what it was asked.
const (
	Unavailable api.Code = "keyring.unavailable"
	Silent      api.Code = "keyring.silent"
	NotFound    api.Code = "keyring.not_found"
	TooLarge    api.Code = "keyring.too_large"
)

// Keyring is the keyring of one caller.
type Keyring struct {
	// Kaiwu is the executable that runs Main.
	Kaiwu  string
	Caller api.Caller
}

type verb string

const (
	get    verb = "get"
	set    verb = "set"
	remove verb = "remove"
)

// request travels on standard input, so that no secret is in an argument list.
type request struct {
	Verb         verb
	Item, Secret string
}

// Get returns the secret in an item.
func (k Keyring) Get(ctx context.Context, item string) (string, error) {
	return k.call(ctx, patience, request{Verb: get, Item: item})
}

// Set makes or replaces an item.
func (k Keyring) Set(ctx context.Context, item, secret string) error {
	_, err := k.call(ctx, patience, request{set, item, secret})
	return err
}

// Remove makes sure that an item is gone.
func (k Keyring) Remove(ctx context.Context, item string) error {
	_, err := k.call(ctx, patience, request{Verb: remove, Item: item})
	return unlessNotFound(err)
}

// Check fails unless there is a keyring that answers.
func (k Keyring) Check(ctx context.Context) error {
	_, err := k.call(ctx, checkPatience, request{Verb: get, Item: "check"})
	return unlessNotFound(err)
}

func unlessNotFound(err error) error {
	if NotFound.Is(err) {
		return nil
	}
	return err
}

func (k Keyring) call(ctx context.Context, limit time.Duration, asked request) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	input, _ := json.Marshal(asked) // strings always encode
	cmd := exec.CommandContext(ctx, k.Kaiwu, "keyring")
	cmd.Env = process.Setenv(os.Environ(), process.Only(k.Caller.Env, "DBUS_SESSION_BUS_ADDRESS")...)
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(input), time.Second
	output, err := cmd.Output()
	var result api.Result[string]
	if err == nil {
		err = json.Unmarshal(output, &result)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return "", Silent.With(api.Args{Limit: int(limit.Seconds())})
	case err != nil:
		return "", Unavailable.Because(err)
	case result.Problem != nil:
		return "", result.Problem
	}
	return result.Output, nil
}

// Main is `kaiwu keyring`: it carries out the request on standard input. It returns the exit status.
func Main() int {
	time.AfterFunc(2*patience, func() { os.Exit(1) }) // the engine that would end it may have died
	var asked request
	if json.NewDecoder(os.Stdin).Decode(&asked) != nil {
		return 2
	}
	secret, err := asked.carryOut()
	result := api.Result[string]{Output: secret}
	switch {
	case errors.Is(err, system.ErrNotFound):
		result.Problem = NotFound.Err()
	case errors.Is(err, system.ErrSetDataTooBig):
		result.Problem = TooLarge.Err()
	case err != nil:
		result.Problem = Unavailable.Because(err)
	}
	if json.NewEncoder(os.Stdout).Encode(result) != nil {
		return 1
	}
	return 0
}

func (r request) carryOut() (string, error) {
	if err := findBus(); err != nil {
		return "", err
	}
	switch r.Verb {
	case set:
		return "", system.Set(Service, r.Item, r.Secret)
	case remove:
		return "", system.Delete(Service, r.Item)
	}
	return system.Get(Service, r.Item)
}
