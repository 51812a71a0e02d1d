package socket

import (
	"crypto/rand"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func TestAPipeAdmitsOnlyItsUser(t *testing.T) {
	path := `C:\项目 甲\` + rand.Text()
	listener, err := Listen(path)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go listener.Accept() //nolint:errcheck // Dial shows the outcome
	conn, err := Dial(t.Context(), strings.ToUpper(path))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	security, err := windows.GetSecurityInfo(windows.Handle(conn.(interface{ Fd() uintptr }).Fd()), windows.SE_KERNEL_OBJECT, windows.DACL_SECURITY_INFORMATION)
	user, _ := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil || strings.Count(security.String(), "(") != 1 || !strings.HasSuffix(security.String(), ";"+user.User.Sid.String()+")") {
		t.Errorf("the pipe's access list is %v, %v", security, err)
	}
}

func TestAPipeOfAnotherOwnerIsRefused(t *testing.T) {
	path := rand.Text()
	listener, err := listenPipe(pipeName(path), "O:BAD:P(A;;GA;;;WD)") // the administrators', and open to all
	if err != nil {
		t.Fatalf("this test needs an administrator: %v", err)
	}
	defer listener.Close()
	go listener.Accept() //nolint:errcheck // Dial shows the outcome
	if _, err := Dial(t.Context(), path); err == nil || !strings.Contains(err.Error(), "another user") {
		t.Errorf("got %v", err)
	}
}
