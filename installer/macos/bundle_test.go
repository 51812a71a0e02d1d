// Package macos checks the files that go into Kaiwu.app.
package macos

import (
	"encoding/xml"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, name string) []byte {
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func keys(t *testing.T, plist string) []string {
	var list struct {
		Keys []string `xml:"dict>key"`
	}
	if err := xml.Unmarshal(read(t, plist), &list); err != nil {
		t.Fatal(plist, err)
	}
	return list.Keys
}

func TestEveryUsageSentenceIsInChineseToo(t *testing.T) {
	english := slices.DeleteFunc(keys(t, "Info.plist"), func(key string) bool { return !strings.HasSuffix(key, "UsageDescription") })
	var chinese []string
	for _, line := range regexp.MustCompile(`(?m)^"(\w+)" = "[^"]*\p{Han}[^"]*";\r?$`).FindAllSubmatch(read(t, "zh-Hans.lproj/InfoPlist.strings"), -1) {
		chinese = append(chinese, string(line[1]))
	}
	if len(english) == 0 || !slices.Equal(english, chinese) {
		t.Errorf("English has %v\nChinese has %v", english, chinese)
	}
}

func TestWhatTheHardenedRuntimeGuardsHasBothItsSentenceAndItsEntitlement(t *testing.T) {
	for usage, entitlement := range map[string]string{
		"NSAppleEvents": "automation.apple-events", "NSMicrophone": "device.audio-input", "NSCamera": "device.camera",
		"NSContacts": "personal-information.addressbook", "NSCalendars": "personal-information.calendars",
		"NSLocation": "personal-information.location", "NSPhotoLibrary": "personal-information.photos-library",
	} {
		if !slices.Contains(keys(t, "Info.plist"), usage+"UsageDescription") || !slices.Contains(keys(t, "app.entitlements"), "com.apple.security."+entitlement) {
			t.Errorf("%s or %s is missing", usage, entitlement)
		}
	}
}
