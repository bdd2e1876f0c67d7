package store

import (
	"fmt"
	"strings"
)

// conditions builds a WHERE clause from fixed fragments.
type conditions struct {
	clauses []string
	args    []any
	// first and last bound the numbers of the runs that can match.
	first, last int64
}

// add appends a condition in which %s stands for the value's parameter.
func (c *conditions) add(clause string, value any) {
	c.clauses = append(c.clauses, fmt.Sprintf(clause, c.parameter(value)))
}

func (c *conditions) parameter(value any) string {
	c.args = append(c.args, value)
	return fmt.Sprintf("$%d", len(c.args))
}

func (c *conditions) where() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return "WHERE " + strings.Join(c.clauses, " AND ")
}

// listOf gives the brackets after IN. A short list repeats its last value up to length, so that there is one statement to prepare.
func listOf[T any](c *conditions, values []T, length int) string {
	places := make([]string, length)
	for i := range places {
		places[i] = c.parameter(values[min(i, len(values)-1)])
	}
	return "(" + strings.Join(places, ", ") + ")"
}
