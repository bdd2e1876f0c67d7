package app

import "bullpen/internal/research"

func invalid(format string, args ...any) error {
	return research.Errorf(research.FaultInvalid, format, args...)
}
