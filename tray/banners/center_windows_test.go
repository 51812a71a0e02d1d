package banners

import (
	"os"
	"path/filepath"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

func classValue(t *testing.T, path, name string) string {
	t.Helper()
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Classes\`+path, registry.QUERY_VALUE)
	if err != nil {
		t.Fatal(path, err)
	}
	defer key.Close()
	value, _, _ := key.GetStringValue(name)
	return value
}

// The test plays the part of Windows: it finds the app by its id in the registry, and reports a click through COM.
func TestWithoutAnInstallerAClickFindsTheApp(t *testing.T) {
	const appKey = `AppUserModelId\app.kaiwu.test`
	activatorClass = guid("0C0FFEE0-3E0A-4F8B-9C47-5A2E8D90F1B3") // an installed Kaiwu keeps its own
	t.Cleanup(func() {
		for _, path := range []string{appKey, `CLSID\` + activatorClass.String() + `\LocalServer32`, `CLSID\` + activatorClass.String()} {
			_ = registry.DeleteKey(registry.CURRENT_USER, `Software\Classes\`+path)
		}
	})
	dir, clicked := filepath.Join(t.TempDir(), "with space 开物"), make(chan string, 1)
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	center, err := Open(App{ID: "app.kaiwu.test", Name: "Kaiwu", Icon: []byte("icon"), Dir: dir, OnClick: func(id string) { clicked <- id }})
	if err != nil {
		t.Fatal(err)
	}
	defer center.Close()
	class := classValue(t, appKey, "CustomActivator")
	self, _ := os.Executable()
	if icon, _ := os.ReadFile(classValue(t, appKey, "IconUri")); string(icon) != "icon" || classValue(t, appKey, "DisplayName") != "Kaiwu" {
		t.Error("Windows would not find the icon or the name")
	}
	if server := classValue(t, `CLSID\`+class+`\LocalServer32`, ""); server != `"`+self+`"` {
		t.Errorf("Windows would start %s", server)
	}

	const activate = 3
	var c calls
	var callback *object
	c.function("CoCreateInstance", uintptr(unsafe.Pointer(guid(class[1:len(class)-1]))), 0, windows.CLSCTX_INPROC_SERVER|windows.CLSCTX_LOCAL_SERVER,
		uintptr(unsafe.Pointer(activationCallback)), uintptr(unsafe.Pointer(&callback)))
	c.method(c.own(callback), activate, 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("session=网站"))), 0, 0)
	if err := c.end(); err != nil || len(clicked) == 0 {
		t.Fatal("the click did not arrive:", err)
	}
	if id := <-clicked; id != "session=网站" {
		t.Errorf("the click was on %q", id)
	}
}
