package livecheck

import (
	"fmt"

	"golang.org/x/sys/windows"
)

// systemName has the build, on which the system's pseudoconsole depends.
func systemName() string {
	version := windows.RtlGetVersion()
	return fmt.Sprintf("Windows %d.%d.%d", version.MajorVersion, version.MinorVersion, version.BuildNumber)
}
