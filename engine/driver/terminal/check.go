package terminal

import (
	"context"

	"kaiwu/hosts"
)

// CheckHost returns why no terminal could be opened on this host, or nil.
func CheckHost(ctx context.Context, host, kaiwu string, env []string) error {
	if _, err := hosts.ThisMachine(ctx, kaiwu, env).Choose(hosts.Kind(host)); err != nil {
		return explainHost(err, host)
	}
	return nil
}
