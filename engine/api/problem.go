package api

import (
	"errors"
	"fmt"
)

// Code names an error or notice. It is also the key of its wording in the catalogues.
type Code string

// Args are the values that a wording may refer to. Each field has one meaning; add another rather than borrow one.
type Args struct {
	// Name and ID say what the problem is about, such as a session, a setting or a request.
	Name string `json:"name,omitempty"`
	ID   string `json:"id,omitempty"`
	// Path is a file or folder, and Line a line of that file.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`

	// Value is what was asked for. Choices lists what could have been, and Instead names the one thing that would do.
	Value   string `json:"value,omitempty"`
	Choices string `json:"choices,omitempty"`
	Instead string `json:"instead,omitempty"`
	// Limit is the most that is allowed, in the unit that the wording names.
	Limit int `json:"limit,omitempty"`

	Mode Mode `json:"mode,omitempty"`
	// Variable is one of the environment's.
	Variable string `json:"variable,omitempty"`
	// These describe another program.
	Version    string `json:"version,omitempty"`
	PID        int    `json:"pid,omitempty"`
	ExitStatus int    `json:"exit_status,omitempty"`

	// Detail is text from elsewhere, such as the system's error or what Claude said.
	Detail string `json:"detail,omitempty"`
	// Count is a number of things, and picks the plural form.
	Count int `json:"count,omitempty"`
}

// Problem is an error or notice that is not yet in any language.
type Problem struct {
	Code Code `json:"code"`
	Args Args `json:"args,omitzero"`
}

func (p *Problem) Error() string { return fmt.Sprintf("%s %+v", p.Code, p.Args) }

// With returns a Problem with this code.
func (c Code) With(args Args) *Problem { return &Problem{Code: c, Args: args} }

// Err returns a Problem that needs no arguments.
func (c Code) Err() *Problem { return &Problem{Code: c} }

// Because returns a Problem that quotes err.
func (c Code) Because(err error) *Problem { return c.With(Args{Detail: err.Error()}) }

// Is reports whether err is a Problem with this code.
func (c Code) Is(err error) bool { return err != nil && AsProblem(err).Code == c }

// AsProblem returns the Problem in err, or an Unexpected one that quotes it.
func AsProblem(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	return Unexpected.Because(err)
}
