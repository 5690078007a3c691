package server_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/http2"

	"github.com/planewright/planewright/internal/server"
	"github.com/planewright/planewright/internal/server/servertest"
)

// callAsProxy speaks HTTP/2 on the connections of transport, as kube-rbac-proxy does in deploy/.
func callAsProxy(ctx context.Context, transport *http.Transport, request *http.Request) (status int, err error) {
	request.Header.Set("X-Remote-User", "portal")
	response, err := transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

func proxyTransport() *http.Transport {
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	return transport
}

func TestDrainingKeepsTheProxysConnection(t *testing.T) {
	service := servertest.Start(t, servertest.Config{BehindProxy: true, Process: server.Process{ShutdownDelay: 5 * time.Second}})
	connections := map[net.Conn]bool{}
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) { connections[got.Conn] = true }})
	transport := proxyTransport()

	service.Stop()
	require.Eventually(t, func() bool { return probe(t, service, "/readyz") == http.StatusServiceUnavailable }, patience, tick)
	for range 3 {
		status, err := callAsProxy(ctx, transport, service.Request(renderAcme, spec))
		require.NoError(t, err)
		assert.Equal(t, http.StatusOK, status)
	}
	assert.Len(t, connections, 1)
	assert.NoError(t, service.Wait(), "an idle connection does not hold up the shutdown")
}

func TestShutdownFinishesAnApplyWhoseCallerHungUp(t *testing.T) {
	management, stuck, released := stallingApplies(t)
	service := servertest.Start(t, servertest.Config{BehindProxy: true, Management: management})
	ctx, hangUp := context.WithCancel(t.Context())
	go func() {
		<-stuck
		hangUp()
	}()
	_, err := callAsProxy(ctx, proxyTransport(), service.Request("PUT /clusters/abandoned/manifests", spec))
	// Longer than the second for which a closing HTTP/2 connection lingers.
	time.AfterFunc(3*time.Second, func() { close(released) })
	require.ErrorIs(t, err, context.Canceled)

	service.Stop()
	require.NoError(t, service.Wait())
	assert.Contains(t, service.AuditLog(), `"cluster":"abandoned"`)
	assert.Contains(t, startManaged(t).Do("GET /clusters/abandoned/status", "").Body, `"applied":true`)
}

// net/http documents no connection window this large, and would silently take a small one instead.
func TestUnreadBodiesCannotFillTheProxysConnection(t *testing.T) {
	service := servertest.Start(t, servertest.Config{BehindProxy: true})
	connection, err := net.Dial("tcp", strings.TrimPrefix(service.URL, "http://"))
	require.NoError(t, err)
	defer connection.Close()
	require.NoError(t, connection.SetDeadline(time.Now().Add(patience)))
	_, err = io.WriteString(connection, http2.ClientPreface)
	require.NoError(t, err)

	frames := http2.NewFramer(connection, connection)
	frame, err := frames.ReadFrame()
	require.NoError(t, err)
	require.IsType(t, new(http2.SettingsFrame), frame)
	streams, _ := frame.(*http2.SettingsFrame).Value(http2.SettingMaxConcurrentStreams)
	streamWindow, _ := frame.(*http2.SettingsFrame).Value(http2.SettingInitialWindowSize)
	require.Positive(t, streams*streamWindow)
	frame, err = frames.ReadFrame()
	require.NoError(t, err)
	require.IsType(t, new(http2.WindowUpdateFrame), frame)
	assert.Greater(t, frame.(*http2.WindowUpdateFrame).Increment, streams*streamWindow)
}
