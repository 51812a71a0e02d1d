package screen

import "strings"

// reasonIn returns why a permission dialog asks, from the rows above its options. Most dialogs give no reason.
//
//	╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌
//	 rm -rf /srv/project
//	╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌
//	 │ Dangerous rm operation on working directory
//	 Do you want to proceed?
func reasonIn(head rows) string {
	divider := head.last(func(r row) bool { return strings.HasPrefix(r.text, "╌") })
	question := head.last(func(r row) bool { return strings.HasPrefix(r.body(), "Do you want to ") })
	if divider < 0 || question < divider {
		return ""
	}
	var words []string
	for _, r := range head[divider+1 : question] {
		words = append(words, strings.Fields(strings.TrimPrefix(r.body(), "│"))...)
	}
	return mask(strings.Join(words, " "))
}

// AsksOnce reports whether a permission dialog offers only yes and no, as it does for a call that Claude wants a person to weigh.
func (d *Dialog) AsksOnce() bool { return d.Kind == Permission && len(d.Options) == 2 }
