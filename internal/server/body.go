package server

import (
	"bytes"
	"io"
	"log/slog"

	"github.com/planewright/planewright/api"
)

// takeBody refuses a body that the route would ignore: in Kubernetes, the body
// of a DELETE is where dryRun and preconditions go.
func (c *call) takeBody(pools pools) error {
	if !c.route.TakesBody && (c.request.ContentLength == 0 || c.route.Path == "") {
		return nil
	}
	if err := c.readBody(pools); err != nil {
		return err
	}
	if !c.route.TakesBody {
		defer c.dropBody()
		// Some HTTP libraries send an empty object for nothing.
		if text := string(bytes.TrimSpace(c.body)); text != "" && text != "{}" {
			return api.ProblemBadRequest.New("this call takes no body; nothing was done")
		}
		return nil
	}
	c.note(slog.String("specHash", digest(c.body)))
	if api.IsHeavy(c.body) {
		return c.heavyBodyPlace.take(c.context(), pools.heavyBodies)
	}
	return nil
}

// readBody takes a place before it reads a large body. An ordinary spec needs
// none, so waits for none.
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
