package banners

import (
	"encoding/xml"
	"strings"
)

// toast is the document that describes a notification to Windows.
type toast struct {
	XMLName xml.Name `xml:"toast"`
	Launch  string   `xml:"launch,attr"`
	Binding struct {
		Template string   `xml:"template,attr"`
		Lines    []string `xml:"text"`
	} `xml:"visual>binding"`
}

func (b Banner) toastXML() (string, error) {
	document := toast{Launch: b.ID}
	document.Binding.Template = "ToastGeneric"
	document.Binding.Lines = []string{literal(b.Title), literal(b.Body)}
	encoded, err := xml.Marshal(document)
	return string(encoded), err
}

// literal keeps Windows from taking a line for the name of a resource or of a bound value. A zero-width space does that.
func literal(line string) string {
	if strings.HasPrefix(line, "{") || strings.HasPrefix(strings.ToLower(line), "ms-resource:") {
		return "\u200b" + line
	}
	return line
}
