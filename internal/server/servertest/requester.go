package servertest

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/planewright/planewright/internal/render"
	"github.com/planewright/planewright/internal/server"
)

// Requester returns a render through the service's whole handler, audit line and ETag included,
// without a socket. Each call has a new id and overwrites answer.
func Requester(t testing.TB, renderer *render.Renderer, spec []byte, answer *bytes.Buffer) func() {
	handler := server.New(server.Options{Renderer: renderer, Audit: slog.New(slog.NewJSONHandler(io.Discard, nil))})
	id := 0
	return func() {
		id++
		answer.Reset()
		recorder := &httptest.ResponseRecorder{Body: answer}
		path := "http://localhost/clusters/bench" + strconv.Itoa(id) + "/manifests"
		handler.ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, bytes.NewReader(spec)))
		if recorder.Code != http.StatusOK {
			t.Fatal(answer.String())
		}
	}
}
