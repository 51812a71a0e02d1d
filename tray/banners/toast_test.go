package banners

import (
	"encoding/xml"
	"slices"
	"testing"
)

func TestTextFromASessionStaysTextInAToast(t *testing.T) {
	for given, want := range map[string]string{
		"echo \"$(date)\" & 中文 🙂\nmore":     "echo \"$(date)\" & 中文 🙂\nmore",
		`</text><image src="a.png"/><text>`: `</text><image src="a.png"/><text>`,
		"bell\a and \x00":                   "bell\uFFFD and \uFFFD",
		"ms-resource:name":                  "\u200bms-resource:name",
		"{value}":                           "\u200b{value}",
	} {
		source, err := Banner{ID: `a=1&b="2"`, Title: given, Body: given}.toastXML()
		var read struct {
			Launch string   `xml:"launch,attr"`
			Lines  []string `xml:"visual>binding>text"`
		}
		if err != nil || xml.Unmarshal([]byte(source), &read) != nil || read.Launch != `a=1&b="2"` || !slices.Equal(read.Lines, []string{want, want}) {
			t.Errorf("%q became %s: %v", given, source, err)
		}
	}
}
