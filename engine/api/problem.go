package api

import (
	"errors"
	"fmt"
)

// Code names an error or notice. It is also the key of its wording in the catalogues.
type Code string

// Args are the values that a wording may refer to.
type Args struct {
	Name    string `json:"name,omitempty"`
	Path    string `json:"path,omitempty"`
	Value   string `json:"value,omitempty"`
	Choices string `json:"choices,omitempty"`
	// Detail is text from elsewhere, such as the system's error or what Claude said.
	Detail string `json:"detail,omitempty"`
	// Count also picks the plural form.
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
