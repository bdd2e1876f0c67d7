//go:build !linux

package main

import "time"

// These let the package compile everywhere.
func ownCPU() time.Duration                 { panic("the benchmark runs only on Linux") }
func processCPU(int) (time.Duration, error) { panic("the benchmark runs only on Linux") }
