package server

import (
	"context"
	"time"

	"github.com/planewright/planewright/api"
)

const surveyInterval = time.Minute

// surveyFleet keeps the metrics about clusters current. It runs on its own,
// so that no scrape waits for the management cluster or adds to its load.
func (s *Server) surveyFleet(ctx context.Context) {
	every(ctx, surveyInterval, func() {
		bounded, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		if err := s.survey(bounded); err != nil && ctx.Err() == nil {
			s.Log.Warn("count the clusters", "error", err)
		}
	})
}

func (s *Server) survey(ctx context.Context) error {
	const pageSize = 500
	counts := map[api.State]float64{}
	var earliest time.Time
	for next, more := "", true; more; more = next != "" {
		page, err := s.Fleet.List(ctx, pageSize, next)
		if err != nil {
			return err
		}
		for _, cluster := range page.Items {
			counts[cluster.State]++
			// Nothing renews a deleted cluster's certificates, and nothing needs them.
			expiry := cluster.CertificateExpiry
			if cluster.State != api.StateDeleted && !expiry.IsZero() && (earliest.IsZero() || expiry.Before(earliest)) {
				earliest = expiry
			}
		}
		next = page.Continue
	}
	for _, state := range api.States() {
		s.metrics.clusters.WithLabelValues(string(state)).Set(counts[state])
	}
	if earliest.IsZero() {
		s.metrics.earliestExpiry.Reset()
	} else {
		s.metrics.earliestExpiry.WithLabelValues().Set(float64(earliest.Unix()))
	}
	s.metrics.surveyed.WithLabelValues().SetToCurrentTime()
	return nil
}
