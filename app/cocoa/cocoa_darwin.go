package cocoa

import (
	"log/slog"
	"runtime"
	"strings"
	"structs"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

const utf8Encoding = 4

// Fyne links these as well, but a program without it has only the runtime.
func init() {
	for _, name := range []string{"AppKit", "UserNotifications"} {
		if _, err := purego.Dlopen("/System/Library/Frameworks/"+name+".framework/"+name, purego.RTLD_GLOBAL|purego.RTLD_LAZY); err != nil {
			slog.Warn("a framework could not be loaded", "name", name, "error", err)
		}
	}
}

// Class returns a class as the receiver of its class methods, or nil if there is none of that name.
func Class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

// Send sends a message whose result, if it has one, is an object or a whole number of 64 bits. A message to nil returns nil.
func Send(receiver objc.ID, selector string, args ...any) objc.ID {
	return receiver.Send(objc.RegisterName(selector), args...)
}

// Pooled runs work, and then frees the objects that it was given without owning them.
func Pooled(work func()) {
	runtime.LockOSThread() // a pool belongs to a thread
	defer runtime.UnlockOSThread()
	defer Send(Send(Class("NSAutoreleasePool"), "new"), "drain")
	work()
}

// String returns an NSString that lasts as long as the pool. It is never nil, which most methods answer with an exception.
func String(text string) objc.ID {
	return Send(Class("NSString"), "stringWithUTF8String:", strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD"))
}

// GoString returns the text of an NSString, or "" for nil.
func GoString(text objc.ID) string {
	data := Send(text, "dataUsingEncoding:allowLossyConversion:", utf8Encoding, true)
	content := make([]byte, Send(data, "length"))
	if len(content) > 0 {
		Send(data, "getBytes:length:", unsafe.Pointer(&content[0]), len(content))
	}
	return string(content)
}

// NewDelegate defines a class and returns an object of it, which is never freed. Each method takes an objc.ID and an objc.SEL first.
func NewDelegate(class string, inherits objc.Class, methods ...objc.MethodDef) (objc.ID, error) {
	defined, err := objc.RegisterClass(class, inherits, nil, nil, methods)
	if err != nil {
		return 0, err
	}
	return Send(objc.ID(defined), "new"), nil
}

// Block is the beginning of a block that the system has made. The objc package can call only those that it made itself.
type Block struct {
	_      structs.HostLayout
	_      objc.Class
	_, _   int32
	invoke uintptr
}

// Call runs the block.
func (b *Block) Call(args ...uintptr) {
	purego.SyscallN(b.invoke, append([]uintptr{uintptr(unsafe.Pointer(b))}, args...)...)
}
