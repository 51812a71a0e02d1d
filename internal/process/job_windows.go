package process

import (
	"os"
	"strconv"
	"unsafe"

	"golang.org/x/sys/windows"
)

// ownerVariable tells the processes in a Job who stands outside it.
const ownerVariable = "KAIWU_JOB_OWNER"

// Job holds processes and all that they start. They end with it, or with the process that made it.
// It allows no breaking away, because Git Bash makes its children do that wherever it may.
type Job windows.Handle

// NewJob returns an empty Job.
func NewJob() (Job, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return Job(job), err
}

// Environment returns env with what Detach needs to start a process outside the Job.
func (Job) Environment(env []string) []string {
	return Setenv(env, ownerVariable+"="+strconv.Itoa(os.Getpid()))
}

// Resume takes in a process that was created suspended, so that it has no children yet, and lets it run.
func (j Job) Resume(process windows.Handle) error {
	if err := windows.AssignProcessToJobObject(windows.Handle(j), process); err != nil {
		return err
	}
	// ResumeThread needs the thread's handle, which os/exec closes.
	resume := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
	if status, _, _ := resume.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// Kill ends all processes in the Job.
func (j Job) Kill() { _ = windows.TerminateJobObject(windows.Handle(j), 1) }
