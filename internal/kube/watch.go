package kube

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
)

const (
	// watchLifetime ends a connection that has died without a word.
	watchLifetime = 10 * time.Minute
	rewatchDelay  = time.Second
)

// Watch calls changed with the metadata of each object that exists or changes,
// and returns only when the context ends. When it loses a connection, and with
// it perhaps events, it reports watch.Error with empty metadata and starts
// over. So a caller that rereads on every call misses nothing.
func (c *Client) Watch(ctx context.Context, r Resource, namespace string, options metav1.ListOptions, changed func(watch.EventType, *Metadata)) {
	// Any start will do, since later events follow. Asking for the newest fails on a quiet kind with an old etcd.
	options.Watch, options.ResourceVersion = true, "0"
	wait.JitterUntilWithContext(ctx, func(ctx context.Context) {
		connection, cancel := context.WithTimeout(ctx, watchLifetime)
		defer cancel()
		c.watchOnce(connection, r, namespace, options, changed)
		if ctx.Err() == nil {
			changed(watch.Error, &Metadata{})
		}
	}, rewatchDelay, 1, false)
}

func (c *Client) watchOnce(ctx context.Context, r Resource, namespace string, options metav1.ListOptions, changed func(watch.EventType, *Metadata)) {
	request := withOptions(c.collection(http.MethodGet, r, namespace), &options)
	stream, err := request.SetHeader("Accept", acceptJSON+asMetadata+","+acceptJSON).Stream(ctx)
	if err != nil {
		return // the caller's own reads report what is wrong
	}
	defer stream.Close()
	for events := json.NewDecoder(stream); ; {
		var event struct {
			Type   watch.EventType
			Object Metadata
		}
		if events.Decode(&event) != nil || event.Type == watch.Error {
			return
		}
		changed(event.Type, &event.Object)
	}
}
