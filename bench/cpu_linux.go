package main

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// ownCPU is this process's user and system time so far.
func ownCPU() time.Duration {
	used, _ := processCPU(os.Getpid()) // it fails only for a process that has gone
	return used
}

// processCPU reads a process's CPU clock, as clock_getcpuclockid names it. /proc counts only in steps of 10 ms.
func processCPU(pid int) (time.Duration, error) {
	var used unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|2), &used)
	return time.Duration(used.Nano()), err
}
