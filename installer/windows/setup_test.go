//go:build package && windows

// These test the packages in dist/. They install for the present user, so run them only under Wine or on a scratch machine.

package windows

import (
	"archive/zip"
	"bytes"
	"debug/pe"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"kaiwu"
	"kaiwu/engine/homedir"
	"kaiwu/internal/conpty"
)

const uninstallKey = `Software\Microsoft\Windows\CurrentVersion\Uninstall\Kaiwu`

// appKey lists the app as a sender of notifications.
const appKey = `Software\Classes\AppUserModelId\app.kaiwu.desktop`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// lock keeps the executable running, as a hook that waits for its input.
func lock(t *testing.T, program string) {
	hook := exec.Command(program, "hook")
	input := must(hook.StdinPipe())
	check(t, hook.Start())
	t.Cleanup(func() {
		_ = input.Close()
		if err := hook.Wait(); err != nil {
			t.Errorf("the running executable did not live on: %v", err)
		}
	})
	if file, err := os.OpenFile(program, os.O_WRONLY, 0); err == nil {
		_ = file.Close()
		t.Fatal("running did not lock the executable")
	}
}

func TestInstallUpgradeWhileRunningAndUninstall(t *testing.T) {
	setup := must(filepath.Abs("../../dist/kaiwu-" + kaiwu.Version() + "-windows-amd64-setup.exe"))
	folder := filepath.Join(os.Getenv("LOCALAPPDATA"), "Programs", "Kaiwu")
	program := filepath.Join(folder, "kaiwu.exe")
	shortcut := filepath.Join(must(windows.KnownFolderPath(windows.FOLDERID_Programs, windows.KF_FLAG_CREATE)), "Kaiwu.lnk")
	data := filepath.Join(must(homedir.Find()).Data, "the user's own")
	check(t, os.MkdirAll(data, 0o700))

	environment, _, err := registry.CreateKey(registry.CURRENT_USER, "Environment", registry.ALL_ACCESS)
	check(t, err)
	longPath := strings.Repeat(`%USERPROFILE%\工具;`, 100) + `C:\last`
	check(t, environment.SetExpandStringValue("Path", longPath))
	pathIs := func(want string) {
		t.Helper()
		if got, kind, err := environment.GetStringValue("Path"); got != want || kind != registry.EXPAND_SZ {
			t.Fatalf("PATH is %q, of kind %d: %v", got, kind, err)
		}
	}

	for range 2 {
		check(t, exec.Command(setup, "/S").Run())
		if got := strings.TrimSpace(string(must(exec.Command(program, "version").Output()))); got != "kaiwu "+kaiwu.Version() {
			t.Fatalf("kaiwu version says %q", got)
		}
		pathIs(longPath + ";" + folder)
		if !exists(shortcut) {
			t.Fatal("the Start menu has no entry")
		}
		lock(t, program)
	}
	if library, host := conpty.Shipped(program); !exists(library) || !exists(host) || !exists(filepath.Join(folder, "kaiwu-licenses", "conpty", "LICENSE")) {
		t.Error("ConPTY is not installed whole")
	}
	app := must(registry.OpenKey(registry.CURRENT_USER, appKey, registry.ALL_ACCESS))
	name, _, _ := app.GetStringValue("DisplayName")
	if icon, _, _ := app.GetStringValue("IconUri"); name != "Kaiwu" || !exists(icon) {
		t.Errorf("notifications would come from %q, with the icon %q", name, icon)
	}
	// The app adds such a class when it starts.
	const class = "{00000000-1111-2222-3333-444444444444}"
	check(t, app.SetStringValue("CustomActivator", class))
	_, _, err = registry.CreateKey(registry.CURRENT_USER, `Software\Classes\CLSID\`+class+`\LocalServer32`, registry.READ)
	check(t, err)
	if replaced := must(os.ReadDir(filepath.Join(folder, "replaced"))); len(replaced) != 1 {
		t.Errorf("%d executables were set aside, not the one that ran", len(replaced))
	}
	desktop := must(pe.Open(filepath.Join(folder, "kaiwu-desktop.exe")))
	if desktop.OptionalHeader.(*pe.OptionalHeader64).Subsystem != pe.IMAGE_SUBSYSTEM_WINDOWS_GUI {
		t.Error("the desktop app would open a console")
	}
	check(t, desktop.Close())

	entry := must(registry.OpenKey(registry.CURRENT_USER, uninstallKey, registry.READ))
	uninstaller, _, err := entry.GetStringValue("UninstallString")
	check(t, err)
	check(t, exec.Command(strings.Trim(uninstaller, `"`), "/S").Run())
	// The uninstaller goes on as a copy of itself, and removes this entry last.
	for began := time.Now(); err == nil; time.Sleep(50 * time.Millisecond) {
		if _, _, err = entry.GetStringValue("UninstallString"); time.Since(began) > 2*time.Minute {
			t.Fatal("the uninstaller did not finish")
		}
	}
	pathIs(longPath)
	for _, key := range []string{appKey, `Software\Classes\CLSID\` + class} {
		if _, err := registry.OpenKey(registry.CURRENT_USER, key, registry.READ); err == nil {
			t.Errorf("%s is left", key)
		}
	}
	if exists(folder) || exists(shortcut) || !exists(data) {
		t.Errorf("afterwards there is the folder: %t, the Start menu entry: %t, the data: %t", exists(folder), exists(shortcut), exists(data))
	}
}

func TestEachZipHasConPTYForItsOwnProcessor(t *testing.T) {
	for suffix, machine := range map[string]uint16{"amd64": pe.IMAGE_FILE_MACHINE_AMD64, "arm64-cli": pe.IMAGE_FILE_MACHINE_ARM64} {
		name := "kaiwu-" + kaiwu.Version() + "-windows-" + suffix
		archive := must(zip.OpenReader("../../dist/" + name + ".zip"))
		program := filepath.Join(name, "kaiwu.exe")
		library, host := conpty.Shipped(program)
		for _, path := range []string{program, library, host} {
			content := must(fs.ReadFile(archive, filepath.ToSlash(path)))
			if got := must(pe.NewFile(bytes.NewReader(content))).Machine; got != machine {
				t.Errorf("%s is for processor %#x", path, got)
			}
		}
		must(fs.Stat(archive, name+"/licenses/conpty/LICENSE"))
		check(t, archive.Close())
	}
}
