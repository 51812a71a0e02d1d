package api

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// What can be wrong with the words of an answer.
const (
	NeedsOption  Code = "request.needs_option"
	NeedsNumber  Code = "request.needs_number"
	NeedsInteger Code = "request.needs_integer"
)

// Empty reports whether nothing was chosen or written.
func (c Choice) Empty() bool { return len(c.Options) == 0 && c.Text == "" }

// CheckWords says why the question does not take this as a Choice's Text.
func (q Question) CheckWords(text string) error {
	number, isNumber := ReadNumber(text)
	args := Args{Name: q.Text, Value: text}
	switch {
	case text == "":
	case q.Takes == NoWords:
		return NeedsOption.With(args)
	case q.Takes == Number && !isNumber:
		return NeedsNumber.With(args)
	case q.Takes == Integer && (!isNumber || number != math.Trunc(number)):
		return NeedsInteger.With(args)
	}
	return nil
}

// ReadNumber reads a finite number, also in the wide digits that a Chinese input method types.
func ReadNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(width.Narrow.String(text)), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}
