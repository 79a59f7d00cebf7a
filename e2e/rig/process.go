package rig

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Process is a running child in a process group of its own. The end of the test kills the group.
type Process struct {
	t      testing.TB
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// Start runs cmd with its output in a file, whose end is shown if the test fails.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, log: filepath.Join(t.TempDir(), "output"), exited: make(chan struct{})}
	out, err := os.Create(p.log)
	Must(t, err)
	defer out.Close()
	cmd.Stdout, cmd.Stderr = out, out
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // ProcessState holds the outcome.
		close(p.exited)
	}()
	t.Cleanup(func() {
		if t.Failed() && p.Running() {
			t.Logf("the last output of %s:\n%s", filepath.Base(cmd.Path), p.tail())
		}
		p.Kill()
	})
	return p
}

// PID returns the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Running reports whether the process has yet to exit.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Log returns all that the process has written so far.
func (p *Process) Log() string {
	p.t.Helper()
	out, err := os.ReadFile(p.log)
	Must(p.t, err)
	return string(out)
}

func (p *Process) tail() string {
	lines := strings.Split(p.Log(), "\n")
	return strings.Join(lines[max(0, len(lines)-40):], "\n")
}

// WaitHTTP waits until url answers 200, and fails the test if the process exits first.
func (p *Process) WaitHTTP(url string) {
	p.t.Helper()
	client := http.Client{Timeout: Patience}
	Eventually(p.t, url, func() bool {
		if !p.Running() {
			p.t.Fatalf("%s: %s\n%s", p.cmd, p.cmd.ProcessState, p.tail())
		}
		res, err := client.Get(url)
		if err != nil {
			return false
		}
		defer res.Body.Close()
		return res.StatusCode == http.StatusOK
	})
}

// Wait waits for the process to exit and returns its exit code.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatalf("%s is still running after %s", p.cmd, Patience)
	}
	return p.cmd.ProcessState.ExitCode()
}

// Stop sends SIGTERM and returns the exit code.
func (p *Process) Stop() int {
	p.t.Helper()
	Must(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	return p.Wait()
}

// Kill sends SIGKILL to the process and its children, and waits until it is gone.
func (p *Process) Kill() {
	if p.Running() {
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // It may have exited just now.
	}
	<-p.exited
}
