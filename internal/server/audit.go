package server

import (
	"log/slog"
	"strconv"
	"strings"
	"time"
)

// record counts the call and writes its audit line, which holds digests of
// the spec and the output and never their text.
func (s *Server) record(c *call) {
	elapsed := time.Since(c.started)
	s.metrics.requests.WithLabelValues(c.route.Name, strconv.Itoa(c.status)).Inc()
	s.metrics.requestDuration.WithLabelValues(c.route.Name).Observe(elapsed.Seconds())

	const longest = 256
	// Logger.LogAttrs would also look up its caller's line, which nobody reads.
	line := slog.NewRecord(c.started, slog.LevelInfo, "audit", 0)
	line.AddAttrs(
		slog.String("requestID", c.requestID),
		slog.String("route", c.route.Name),
		slog.String("method", shorten(c.request.Method, longest)),
		slog.String("path", shorten(withoutToken(c.request.URL.EscapedPath()), longest)),
		slog.Int("status", c.status),
		slog.Float64("seconds", elapsed.Seconds()),
	)
	if c.id != "" {
		line.AddAttrs(slog.String("cluster", shorten(c.id, longest)))
	}
	if c.caller != "" {
		line.AddAttrs(slog.String("caller", c.caller), slog.String("groups", c.request.Header.Get(groupsHeader)))
	}
	for _, name := range c.route.Query {
		if c.query.Has(name) {
			line.AddAttrs(slog.String("query."+name, shorten(c.query.Get(name), longest)))
		}
	}
	line.AddAttrs(c.facts...)
	if err := s.Audit.Handler().Handle(c.context(), line); err != nil {
		s.Log.Error("write the audit line", "requestID", c.requestID, "error", err)
	}
}

// withoutToken cuts the secret half from a whole join token, ID.SECRET, that
// a caller put where its id belongs.
func withoutToken(path string) string {
	const route, idLength = "/join-token/", 6
	if front, token, found := strings.Cut(path, route); found {
		return front + route + token[:min(len(token), idLength)]
	}
	return path
}
