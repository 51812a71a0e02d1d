package api

import "strings"

// Models is what the engine knows about the names of Claude's models. Any other name can be typed.
type Models struct {
	Choices []Model `json:"choices"`
	// Prefix is how every full model id begins, which a short label can leave out.
	Prefix string `json:"prefix"`
}

// Model is one of the models to offer.
type Model struct {
	// Alias is the value for Controls.Model. A full id of the same family contains it.
	Alias string `json:"alias"`
	// Label is empty for the choice that leaves it to Claude, which a client words itself.
	Label string `json:"label"`
}

// ChoiceFor returns the choice that an alias or full id belongs to, or the zero Model.
func (m Models) ChoiceFor(model string) Model {
	for _, choice := range m.Choices {
		if strings.Contains(strings.ToLower(model), choice.Alias) {
			return choice
		}
	}
	return Model{}
}

// Short returns a model's id without the Prefix.
func (m Models) Short(model string) string { return strings.TrimPrefix(model, m.Prefix) }
