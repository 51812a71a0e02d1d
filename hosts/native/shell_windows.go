package native

import "context"

// LoginEnvironment returns own: Windows gives every app the user's whole environment.
func LoginEnvironment(_ context.Context, own []string) ([]string, error) { return own, nil }
