package banners

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Windows reports a click by making an object of a class that the app has registered, and calling it.
// That is the only way which also works from the list of past notifications.
var (
	activatorClass = guid("6B1D7C52-3E0A-4F8B-9C47-5A2E8D90F1B3") // the uninstaller names it too

	unknown            = guid("00000000-0000-0000-C000-000000000046")
	classFactory       = guid("00000001-0000-0000-C000-000000000046")
	activationCallback = guid("53E31837-6600-4A81-9395-75CFFE746F94")
)

const (
	succeeded, noInterface uintptr = 0, 0x80004002
	multipleUse                    = 1 // REGCLS_MULTIPLEUSE
)

// activator and its factory last as long as the process, so they count no references.
var activator, activatorFactory *object

// listen serves the class until stop. Without that, COM would call into Go while the process ends, which crashes it.
func listen(onClick func(id string)) (stop func(), err error) {
	activator = serve(activationCallback, func(_ *object, _, launch *uint16, _, _ uintptr) uintptr {
		onClick(windows.UTF16PtrToString(launch))
		return succeeded
	})
	createInstance := func(_, _ *object, wanted *windows.GUID, made *uintptr) uintptr {
		return offer(activator, activationCallback, wanted, made)
	}
	lockServer := func(*object, uintptr) uintptr { return succeeded }
	activatorFactory = serve(classFactory, createInstance, lockServer)

	// This thread keeps COM's multithreaded apartment alive, which lets every other thread use COM as well.
	registered, stopping, stopped := make(chan error), make(chan struct{}), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		var c calls
		var cookie uint32
		c.function("CoInitializeEx", 0, windows.COINIT_MULTITHREADED)
		c.function("CoRegisterClassObject", uintptr(unsafe.Pointer(activatorClass)), uintptr(unsafe.Pointer(activatorFactory)),
			windows.CLSCTX_LOCAL_SERVER, multipleUse, uintptr(unsafe.Pointer(&cookie)))
		if registered <- c.err; c.err == nil {
			<-stopping
			c.function("CoRevokeClassObject", uintptr(cookie))
			windows.CoUninitialize()
			close(stopped)
		}
	}()
	return func() { close(stopping); <-stopped }, <-registered
}

// serve makes a COM object with one interface, whose own methods are these functions.
func serve(face *windows.GUID, own ...any) *object {
	query := func(self *object, wanted *windows.GUID, made *uintptr) uintptr {
		return offer(self, face, wanted, made)
	}
	count := func(*object) uintptr { return 1 }
	served := &object{methods: new([16]uintptr)}
	for number, method := range append([]any{query, count, count}, own...) {
		served.methods[number] = windows.NewCallback(method)
	}
	return served
}

func offer(served *object, has, wanted *windows.GUID, made *uintptr) uintptr {
	if *wanted != *has && *wanted != *unknown {
		*made = 0
		return noInterface
	}
	*made = uintptr(unsafe.Pointer(served))
	return succeeded
}
