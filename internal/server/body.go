package server

import (
	"bytes"
	"io"
	"log/slog"

	"github.com/planewright/planewright/api"
)

// readBody takes a place before it reads a large body, and another before a
// heavy one can be decoded. An ordinary spec needs neither, so waits for neither.
func (c *call) readBody(pools pools) error {
	const small = 32 << 10
	if c.request.ContentLength > api.MaxBodyBytes {
		return api.ErrTooLarge
	}
	if encoding := c.request.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return api.ProblemUnreadable.New("the body must not be compressed")
	}
	var body bytes.Buffer
	_, err := body.ReadFrom(io.LimitReader(c.request.Body, small))
	if err == nil && body.Len() == small {
		if err := c.largeBodyPlace.take(c.context(), pools.largeBodies); err != nil {
			return err
		}
		body.Grow(max(0, int(c.request.ContentLength)-small) + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(c.request.Body, api.MaxBodyBytes+1-small))
	}
	switch {
	case err != nil:
		return api.ProblemUnreadable.New("the body broke off or came too slowly")
	case body.Len() > api.MaxBodyBytes:
		return api.ErrTooLarge
	}
	c.body = body.Bytes()
	c.note(slog.String("specHash", digest(c.body)))
	if api.IsHeavy(c.body) {
		return c.heavyBodyPlace.take(c.context(), pools.heavyBodies)
	}
	return nil
}

// dropBody gives up a body that has been decoded, and its places.
func (c *call) dropBody() {
	c.body = nil
	c.largeBodyPlace.leave()
	c.heavyBodyPlace.leave()
}

// decodeOptional reads a body that may be left out.
func (c *call) decodeOptional(into any) error {
	defer c.dropBody()
	if len(bytes.TrimSpace(c.body)) == 0 {
		return nil
	}
	faults, err := api.Decode(c.body, into)
	if err != nil {
		return err
	}
	return faults.Err()
}
