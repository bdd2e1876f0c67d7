package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
)

// A rig is one trial's server, store and model simulator.
type rig struct {
	*lab
	product     product
	data        string
	client      *http.Client
	sim, server *process
	simURL, url string
}

type process struct {
	*exec.Cmd
	exited chan struct{}
}

func spawn(cmd *exec.Cmd) (*process, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{cmd, make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Every one ends by being killed.
		close(p.exited)
	}()
	return p, nil
}

// kill is kill -9.
func (p *process) kill() {
	if p != nil {
		_ = p.Process.Kill() // It may have exited already.
		<-p.exited
	}
}

// newRig starts the simulator. The case starts the server.
func (l *lab) newRig(ctx context.Context, p product) (*rig, error) {
	data, err := os.MkdirTemp(l.dir, "data-")
	if err != nil {
		return nil, err
	}
	r := &rig{lab: l, product: p, data: data, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: l.committees}}}
	cmd := exec.CommandContext(ctx, l.simulator, "-addr", "127.0.0.1:0")
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if r.sim, err = spawn(cmd); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		r.close()
		return nil, fmt.Errorf("read the simulator's address: %w", err)
	}
	r.simURL = strings.TrimSuffix(line, "/v1\n")
	return r, nil
}

func (r *rig) close() {
	r.server.kill()
	r.sim.kill()
	r.client.CloseIdleConnections()
	os.RemoveAll(r.data)
}

// start spawns the server and returns how long it took to answer.
func (r *rig) start(ctx context.Context) (time.Duration, error) { return r.startOn(ctx, r.data) }

func (r *rig) startOn(ctx context.Context, data string) (time.Duration, error) {
	port, err := freePort()
	if err != nil {
		return 0, err
	}
	output, err := os.Create(r.logPath())
	if err != nil {
		return 0, err
	}
	defer output.Close()
	cmd := r.product.command(data, port, r.simURL+"/v1")
	cmd.Stdout, cmd.Stderr = output, output
	r.url = "http://127.0.0.1:" + port

	began := time.Now()
	if r.server, err = spawn(cmd); err != nil {
		return 0, err
	}
	err = r.poll(ctx, 2*time.Millisecond, func() (bool, error) {
		return r.call(ctx, http.MethodGet, r.url+r.product.health, nil, nil) == nil, nil
	})
	return time.Since(began), err
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}

// poll repeats done until it is true or fails, or the server exits.
func (r *rig) poll(ctx context.Context, every time.Duration, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-time.After(every):
		case <-r.server.exited:
			return errors.New("the server exited")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (r *rig) logPath() string { return filepath.Join(r.dir, "server.log") }

// serverLog returns the end of what the server printed.
func (r *rig) serverLog() []byte {
	output, _ := os.ReadFile(r.logPath()) // There is none when it never started.
	return output[max(0, len(output)-2000):]
}

// usage is what the server's process has cost so far.
type usage struct {
	cpuSeconds, residentMiB, anonymousMiB, peakMiB float64
}

func (r *rig) usage() (usage, error) {
	proc, err := procfs.NewProc(r.server.Process.Pid)
	if err != nil {
		return usage{}, err
	}
	cpu, cpuErr := processCPU(proc.PID)
	status, statusErr := proc.NewStatus()
	const mib = 1 << 20
	return usage{cpu.Seconds(), float64(status.VmRSS) / mib, float64(status.RssAnon) / mib, float64(status.VmHWM) / mib}, errors.Join(cpuErr, statusErr)
}

// cpuOf returns the seconds of CPU that the server spends while work goes on.
func (r *rig) cpuOf(work func() error) (float64, error) {
	before, err := r.usage()
	if err != nil {
		return 0, err
	}
	if err := work(); err != nil {
		return 0, err
	}
	after, err := r.usage()
	return after.cpuSeconds - before.cpuSeconds, err
}
