package permission

import (
	"encoding/json"
	"strings"

	"kaiwu/engine/api"
)

type rule struct {
	Tool    string `json:"toolName"`
	Content string `json:"ruleContent,omitempty"`
}

// change is one of Claude's permission updates.
type change struct {
	Type        string   `json:"type"`
	Rules       []rule   `json:"rules,omitempty"`
	Behavior    string   `json:"behavior,omitempty"`
	Mode        api.Mode `json:"mode,omitempty"`
	Destination string   `json:"destination"`
}

func (c Call) suggestions() (suggestions []change) {
	_ = json.Unmarshal(c.Suggestions, &suggestions) // they are optional
	return suggestions
}

// sessionRules returns what "allow for this session" allows: the rules that Claude suggests, or else
// just this command or file. Claude's other suggestions, such as a looser mode, are never taken up.
// There are none where Claude itself offers nothing that outlasts the call.
//
// PowerShell gets only Claude's rules. Where Claude suggests none, the command writes to a path,
// and Claude then asks again even if a rule names that very command.
func (c Call) sessionRules() []rule {
	suggestions := c.suggestions()
	if len(suggestions) == 0 || c.careful() || (c.Limits != nil && c.Limits.NoRule) {
		return nil
	}
	var rules []rule
	for _, suggestion := range suggestions {
		if suggestion.Type == "addRules" && suggestion.Behavior == "allow" {
			rules = append(rules, suggestion.Rules...)
		}
	}
	switch in := c.input(); {
	case len(rules) > 0:
		return rules
	case c.Tool == "Bash" && in.Command != "" && !strings.ContainsAny(in.Command, "*\n"):
		return []rule{{Tool: "Bash", Content: in.Command}}
	case (c.Tool == "Write" || c.Tool == "Edit") && namesOneFile(in.FilePath):
		return []rule{{Tool: "Edit", Content: RulePath(in.FilePath)}}
	case c.isMCP():
		return []rule{{Tool: c.Tool}}
	}
	return nil
}

// SessionRules returns what an answer of AllowSession allows, as it is written in Claude's settings and flags.
func (c Call) SessionRules() []string {
	rules := c.sessionRules()
	for i := range rules {
		rules[i].Content = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace(rules[i].Content)
	}
	return written(rules)
}

func describe(rules []rule) string { return strings.Join(written(rules), ", ") }

func written(rules []rule) []string {
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = rule.Tool
		if rule.Content != "" {
			names[i] += "(" + rule.Content + ")"
		}
	}
	return names
}
