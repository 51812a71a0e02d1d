package main

import (
	"fmt"
	"strconv"

	"kaiwu/engine/api"
)

// These are empty where Claude has not said.

func contextText(usage api.Usage) string {
	switch {
	case usage.ContextTokens == 0:
		return ""
	case usage.ContextWindow == 0:
		return strconv.Itoa(usage.ContextTokens)
	}
	return fmt.Sprintf("%d / %d (%d%%)", usage.ContextTokens, usage.ContextWindow, 100*usage.ContextTokens/usage.ContextWindow)
}

func (c *cli) tokensText(usage api.Usage) string {
	if usage.InputTokens == 0 {
		return ""
	}
	return c.format("show.tokens", api.Args{Name: strconv.Itoa(usage.InputTokens), Value: strconv.Itoa(usage.OutputTokens)})
}

func costText(usage api.Usage) string {
	if usage.CostUSD == 0 {
		return ""
	}
	return fmt.Sprintf("$%.4f", usage.CostUSD)
}
