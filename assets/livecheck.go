package assets

import (
	"slices"
	"strings"

	"kaiwu/engine/api"
)

// Finding is one line of a live check's report.
type Finding struct {
	Held bool
	Text string
	// Screen is what the terminal showed at a failure.
	Screen string
}

// LiveHeading says what was checked.
func (c *Catalog) LiveHeading(report api.LiveReport) string {
	return c.Format("live.heading", api.Args{Value: report.Kaiwu, Name: report.System, Version: report.ClaudeVersion, Path: report.Claude})
}

// LiveFindings says for each step where it held, and then where and why it did not.
func (c *Catalog) LiveFindings(report api.LiveReport) (findings []Finding) {
	for _, step := range api.Steps {
		about := func(names ...string) string {
			return c.Format("live.where", api.Args{Value: c.Text("live.step." + string(step)), Choices: strings.Join(names, ", ")})
		}
		var held []string
		var failed []Finding
		for _, trial := range report.Trials {
			if slices.Contains(trial.Held, step) {
				held = append(held, trial.Name)
			} else if trial.Failure != nil && trial.Failure.Step == step {
				failed = append(failed, Finding{Text: about(trial.Name) + "\n" + c.failure(*trial.Failure), Screen: strings.Trim(trial.Failure.Screen, "\n")})
			}
		}
		if held != nil {
			findings = append(findings, Finding{Held: true, Text: about(held...)})
		}
		findings = append(findings, failed...)
	}
	return findings
}

func (c *Catalog) failure(failure api.StepFailure) string {
	lines, session := []string{c.Error(&failure.Problem)}, c.Session(failure.Session)
	if session.ID != "" {
		lines = append(lines, c.Format("live.state", api.Args{Value: c.State(session.State)}))
	}
	if session.Problem != nil && *session.Problem != failure.Problem {
		lines = append(lines, session.Error)
	}
	for _, request := range session.Requests {
		lines = append(lines, c.Format("live.request", api.Args{Detail: request.Title}))
	}
	for _, message := range session.Pending {
		lines = append(lines, c.Format("live.pending", api.Args{Detail: c.Pending(message)}))
	}
	return strings.Join(lines, "\n")
}

// LiveVerdict is the report in one sentence.
func (c *Catalog) LiveVerdict(report api.LiveReport) string {
	if report.Held() {
		return c.Text("live.works")
	}
	return c.Text("live.fails")
}

// LiveReport is the whole report, as plain text that can be sent to somebody.
func (c *Catalog) LiveReport(report api.LiveReport) string {
	lines := []string{c.LiveHeading(report), ""}
	for _, finding := range c.LiveFindings(report) {
		mark, text := "cli.doctor.problem", strings.TrimRight(finding.Text+"\n"+finding.Screen, "\n")
		if finding.Held {
			mark = "cli.doctor.ok"
		}
		lines = append(lines, c.Text(mark)+"  "+strings.ReplaceAll(text, "\n", "\n    "))
	}
	lines = append(lines, "")
	for _, note := range report.Notes {
		lines = append(lines, c.Format("live.note", api.Args{Detail: c.Error(&note)}))
	}
	return strings.Join(append(lines, c.LiveVerdict(report)), "\n")
}
