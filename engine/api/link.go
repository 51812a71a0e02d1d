package api

// Problems of a terminal session whose Claude runs, but out of this engine's reach.
const (
	LinkLost      Code = "error.link_lost"
	RelayTooNew   Code = "error.relay_too_new"
	RunsElsewhere Code = "error.runs_elsewhere"
)
