package clipboard

import (
	"image/png"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego/objc"

	"kaiwu/app/cocoa"
)

// copyAs fills a pasteboard of the test's own, which leaves the user's alone.
func copyAs(t *testing.T, kind string, content []byte) {
	cocoa.Pooled(func() {
		board := cocoa.Send(cocoa.Send(cocoa.Class("NSPasteboard"), "pasteboardWithUniqueName"), "retain")
		t.Cleanup(func() { cocoa.Send(board, "releaseGlobally") })
		cocoa.Send(board, "clearContents")
		data := cocoa.Send(cocoa.Class("NSData"), "dataWithBytes:length:", unsafe.Pointer(&content[0]), len(content))
		cocoa.Send(board, "setData:forType:", data, cocoa.String(kind))
		pasteboard = func() objc.ID { return board }
	})
}

func TestImagesAndTextComeFromAPasteboard(t *testing.T) {
	for kind, given := range map[string][]byte{"public.png": encoded(png.Encode, sample), "public.tiff": encoded(asTIFF, sample)} {
		copyAs(t, kind, given)
		file, err := Image()
		expectPNG(t, sample, file, err)
		if text, err := Text(0); text != "" || err != nil {
			t.Errorf("%s was taken for the text %q: %v", kind, text, err)
		}
	}
	copyAs(t, "public.utf8-plain-text", []byte("中文 🙂"))
	if text, err := Text(0); text != "中文 🙂" || err != nil {
		t.Errorf("the text is %q: %v", text, err)
	}
}
