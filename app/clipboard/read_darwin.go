package clipboard

import (
	"context"
	"unsafe"

	"github.com/ebitengine/purego/objc"

	"kaiwu/app/cocoa"
)

// reading is held during a read. NSPasteboard is not made for two threads at once, and a read that was given up may still be under way.
var reading = make(chan struct{}, 1)

var pasteboard = func() objc.ID { return cocoa.Send(cocoa.Class("NSPasteboard"), "generalPasteboard") }

func readText(ctx context.Context, _ uintptr) (text string, err error) {
	err = withPasteboard(ctx, func(board objc.ID) error {
		text = cocoa.GoString(cocoa.Send(board, "stringForType:", cocoa.String("public.utf8-plain-text")))
		return nil
	})
	return text, err
}

func readImage(ctx context.Context) (file []byte, err error) {
	err = withPasteboard(ctx, func(board objc.ID) error {
		for _, kind := range []string{"public.png", "public.jpeg", "public.tiff", "com.microsoft.bmp", "org.webmproject.webp", "com.compuserve.gif"} {
			data := cocoa.Send(board, "dataForType:", cocoa.String(kind))
			if size := int(cocoa.Send(data, "length")); size > mostBytes {
				return errOverfull
			} else if size > 0 {
				file = make([]byte, size)
				cocoa.Send(data, "getBytes:length:", unsafe.Pointer(&file[0]), size)
				break
			}
		}
		return nil
	})
	return file, err
}

func withPasteboard(ctx context.Context, read func(board objc.ID) error) (err error) {
	select {
	case reading <- struct{}{}:
		defer func() { <-reading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	cocoa.Pooled(func() { err = read(pasteboard()) })
	return err
}
