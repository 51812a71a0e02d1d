package relay

import (
	"errors"
	"fmt"
	"strings"
)

// The socket carries lines of JSON. Relays outlive upgrades, so a client must speak every older version.
// Adding a field needs no new version.
const version = 1

type operation string

const (
	// opClaim does nothing. Like any request, it takes the relay from its present client. Older relays refuse it.
	opClaim    operation = "claim"
	opStart    operation = "start"
	opStop     operation = "stop"
	opHold     operation = "hold"
	opWrite    operation = "write"
	opRelease  operation = "release"
	opRollback operation = "rollback"
)

type request struct {
	ID uint64    `json:"id"`
	Op operation `json:"op"`
	// Lease is the ID of the request that began the hold.
	Lease   uint64  `json:"lease,omitempty"`
	Program Program `json:"program,omitzero"`
	Write   Write   `json:"write,omitzero"`
}

// message is one of three things: the version (first), a State, or the answer to request ID.
type message struct {
	Version int      `json:"version,omitempty"`
	State   *State   `json:"state,omitempty"`
	ID      uint64   `json:"id,omitempty"`
	Failure *failure `json:"failure,omitempty"`
}

type failure struct {
	Code   string `json:"code,omitempty"`
	Detail string `json:"detail,omitempty"`
}

var errorCodes = []struct {
	code string
	err  error
}{
	{"not_reading", ErrNotReading},
	{"lease_ended", ErrLeaseEnded},
	{"not_running", ErrNotRunning},
	{"start_failed", ErrStartFailed},
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	for _, known := range errorCodes {
		if errors.Is(err, known.err) {
			return &failure{Code: known.code, Detail: strings.TrimPrefix(err.Error(), known.err.Error())}
		}
	}
	return &failure{Detail: err.Error()}
}

func (f *failure) err() error {
	if f == nil {
		return nil
	}
	for _, known := range errorCodes {
		if known.code == f.Code {
			return fmt.Errorf("%w%s", known.err, f.Detail)
		}
	}
	return errors.New(f.Detail)
}
