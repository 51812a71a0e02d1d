//go:build !windows

package ui

func drives() []string { return nil }
