package api

import (
	"errors"
	"time"
)

// Duration is a length of time written as in 90s, 30m or 720h.
type Duration time.Duration

// MarshalText writes the form that UnmarshalText reads.
func (d Duration) MarshalText() ([]byte, error) {
	return []byte(time.Duration(d).String()), nil
}

// UnmarshalText reads a Go duration.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		return errors.New("must be a duration in hours, minutes or seconds, such as 720h or 30m")
	}
	*d = Duration(parsed)
	return nil
}
