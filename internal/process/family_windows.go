package process

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func parentOf(pid int) (parent int) {
	with(pid, windows.PROCESS_QUERY_LIMITED_INFORMATION, func(process windows.Handle) {
		var info windows.PROCESS_BASIC_INFORMATION
		if windows.NtQueryInformationProcess(process, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil) == nil {
			parent = int(info.InheritedFromUniqueProcessId)
		}
	})
	// Windows goes on naming a parent that has ended, whose id may now be a younger process's.
	if Identify(parent).Started > Identify(pid).Started {
		return 0
	}
	return parent
}
