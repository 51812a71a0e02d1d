package banners

import (
	"fmt"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var combase = windows.NewLazySystemDLL("combase.dll")

// object is a COM object: a pointer to a table of methods, which are called by their number.
type object struct{ methods *[16]uintptr }

// Every object has the first two. The methods of a Windows Runtime interface are counted from firstOwn.
const queryInterface, release, firstOwn = 0, 2, 6

func guid(text string) *windows.GUID {
	parsed, err := windows.GUIDFromString("{" + text + "}")
	if err != nil {
		panic(err)
	}
	return &parsed
}

// calls is a run of COM calls. After one has failed the rest do nothing, and end frees what they all made.
type calls struct {
	err     error
	objects []*object
	texts   []uintptr
}

func (c *calls) end() error {
	for _, made := range c.objects {
		_, _, _ = syscall.SyscallN(made.methods[release], uintptr(unsafe.Pointer(made)))
	}
	for _, text := range c.texts {
		_, _, _ = combase.NewProc("WindowsDeleteString").Call(text)
	}
	return c.err
}

func (c *calls) check(what string, result uintptr) {
	if int32(result) < 0 {
		c.err = fmt.Errorf("%s failed with %#x", what, uint32(result))
	}
}

// function calls one of COM's own functions. The directive keeps in place whatever an argument points to.
//
//go:uintptrescapes
func (c *calls) function(name string, args ...uintptr) {
	if c.err == nil {
		result, _, _ := combase.NewProc(name).Call(args...)
		c.check(name, result)
	}
}

//go:uintptrescapes
func (c *calls) method(on *object, number int, args ...uintptr) {
	if c.err == nil {
		result, _, _ := syscall.SyscallN(on.methods[number], append([]uintptr{uintptr(unsafe.Pointer(on))}, args...)...)
		c.check(fmt.Sprint("method ", number), result)
	}
}

// own has end free an object that a call has made.
func (c *calls) own(made *object) *object {
	if made != nil {
		c.objects = append(c.objects, made)
	}
	return made
}

// text returns an HSTRING.
func (c *calls) text(text string) (made uintptr) {
	units, err := windows.UTF16FromString(text)
	if err != nil {
		c.err = err
		return 0
	}
	c.function("WindowsCreateString", uintptr(unsafe.Pointer(&units[0])), uintptr(len(units)-1), uintptr(unsafe.Pointer(&made)))
	c.texts = append(c.texts, made)
	return made
}

// factory returns the object that has a class's static methods or constructors.
func (c *calls) factory(class string, face *windows.GUID) (made *object) {
	c.function("RoGetActivationFactory", c.text(class), uintptr(unsafe.Pointer(face)), uintptr(unsafe.Pointer(&made)))
	return c.own(made)
}

func (c *calls) instance(class string) (made *object) {
	c.function("RoActivateInstance", c.text(class), uintptr(unsafe.Pointer(&made)))
	return c.own(made)
}

// as returns another interface of the same object.
func (c *calls) as(on *object, face *windows.GUID) (made *object) {
	c.method(on, queryInterface, uintptr(unsafe.Pointer(face)), uintptr(unsafe.Pointer(&made)))
	return c.own(made)
}
