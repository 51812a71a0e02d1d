//go:build !linux

package keyring

func findBus() error { return nil }
