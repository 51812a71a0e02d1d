package app

import (
	"fmt"
	"strconv"
	"strings"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// crowded is the percentage of the context from which it is shown as a warning.
const crowded = 80

// usageFacts words what a conversation has used, most telling first. What Claude does not report is left out.
func usageFacts(screen *ui.Screen, usage api.Usage) (facts []text.Span) {
	if usage.ContextTokens > 0 {
		style, used := text.Caption, roughly(usage.ContextTokens)
		if usage.ContextWindow > 0 {
			percent := max(1, 100*usage.ContextTokens/usage.ContextWindow)
			if used = strconv.Itoa(percent) + "%"; percent >= crowded {
				style.Color = theme.Warning
			}
		}
		facts = append(facts, style.Of(screen.SayWith("context_used", api.Args{Value: used})))
	}
	if tokens := usage.InputTokens + usage.OutputTokens; tokens > 0 {
		facts = append(facts, text.Caption.Of(screen.SayWith("tokens_used", api.Args{Value: roughly(tokens)})))
	}
	if usage.CostUSD >= 0.005 {
		facts = append(facts, text.Caption.Of(fmt.Sprintf("$%.2f", usage.CostUSD)))
	} else if usage.CostUSD > 0 {
		facts = append(facts, text.Caption.Of("<$0.01"))
	}
	return facts
}

func roughly(count int) string {
	scaled := func(by float64, unit string) string {
		return strings.TrimSuffix(strconv.FormatFloat(float64(count)/by, 'f', 1, 64), ".0") + unit
	}
	switch {
	case count < 1000:
		return strconv.Itoa(count)
	case count < 999_950:
		return scaled(1e3, "k")
	}
	return scaled(1e6, "M")
}
