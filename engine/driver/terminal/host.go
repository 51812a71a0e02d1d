package terminal

import (
	"errors"
	"syscall"

	"kaiwu/engine/api"
	"kaiwu/hosts"
)

func explainStart(err error, host, dir string) error {
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return api.DiskFull.With(api.Args{Path: dir})
	case errors.Is(err, hosts.ErrTmuxMissing):
		return api.TmuxMissing.Err()
	}
	return api.HostFailed.With(api.Args{Name: host, Detail: err.Error()})
}
