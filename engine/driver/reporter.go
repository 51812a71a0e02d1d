package driver

import (
	"reflect"

	"kaiwu/engine/evidence"
)

// Reporter gathers what a runtime learns during one change, so that the observer gets it as a single Report.
// It is used under the runtime's lock.
type Reporter struct {
	observer Observer
	status   func() Status
	// told is the last status that the observer has had, and untold is what it has yet to hear.
	told   Status
	untold Report
}

// NewReporter returns a Reporter that asks status for the present state whenever it reports.
func NewReporter(observer Observer, status func() Status) *Reporter {
	return &Reporter{observer: observer, status: status}
}

// Add keeps evidence for the next report.
func (r *Reporter) Add(news evidence.Evidence) { r.untold.Evidence = append(r.untold.Evidence, news) }

// SetLog puts the conversation into the next report.
func (r *Reporter) SetLog(log Log) { r.untold.Log = &log }

// Tell brings the observer up to date. It reports nothing if nothing has changed.
func (r *Reporter) Tell() { r.TellWith(r.status()) }

// TellWith is Tell with this status in place of the present one.
func (r *Reporter) TellWith(status Status) {
	if r.untold.Log != nil || r.untold.Evidence != nil || !reflect.DeepEqual(status, r.told) {
		r.told, r.untold.Status = status, status
		r.observer.Report(r.untold)
		r.untold = Report{}
	}
}

// TellStatusOnly reports a status if it is new, and keeps the log and the evidence for later.
func (r *Reporter) TellStatusOnly(status Status) {
	if !reflect.DeepEqual(status, r.told) {
		r.told = status
		r.observer.Report(Report{Status: status})
	}
}

// Told returns the last status that the observer has had.
func (r *Reporter) Told() Status { return r.told }
