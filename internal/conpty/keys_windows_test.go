package conpty

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"kaiwu/internal/process"
)

// input has a paste that is longer than any buffer on its way, a character of two UTF-16 units, and keys that Windows 10 drops.
var input = "\x1b[200~" + strings.Repeat("天地 😀 line\n", 1000) + "\x1b[201~\x1b[104;6u\x18\r"

func TestMain(m *testing.M) {
	var err error
	switch {
	case len(os.Args) > 1 && os.Args[1] == "keys":
		err = KeysMain(os.Args[2:])
	case len(os.Args) > 1 && os.Args[1] == "read":
		err = printSumOfInput()
	default:
		m.Run()
	}
	if err != nil {
		fmt.Println("<failed:", err, ">")
	}
}

func printSumOfInput() error {
	if err := windows.SetConsoleMode(windows.Stdin, windows.ENABLE_VIRTUAL_TERMINAL_INPUT); err != nil {
		return err
	}
	fmt.Println("<ready>")
	got := make([]byte, len(input))
	_, err := io.ReadFull(os.Stdin, got)
	fmt.Printf("<%x>\n", sha256.Sum256(got))
	return err
}

func TestInputArrivesWholeThroughTheHelper(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	job, err := process.NewJob()
	check(err)
	console, err := Open(200, 10)
	check(err)
	defer console.Close()
	defer job.Kill()
	self, err := os.Executable()
	check(err)
	keys, err := console.startHelper(job, []string{self, "keys"})
	check(err)
	check(console.Start(exec.Command(self, "read"), job))

	output := bufio.NewReader(console)
	expect := func(want string) {
		t.Helper()
		shown, err := output.ReadString('>')
		if check(err); !strings.HasSuffix(shown, want) {
			t.Fatalf("the console shows %q, want %q", shown, want)
		}
	}
	expect("<ready>")
	_, err = io.WriteString(keys, input)
	check(err)
	expect(fmt.Sprintf("<%x>", sha256.Sum256([]byte(input))))
}
