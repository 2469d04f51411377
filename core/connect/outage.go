package connect

import "context"

// OutageWatcher is told why a source begins to wait for its system, and nil once it waits no longer.
type OutageWatcher func(cause error)

type watcherKey struct{}

// WithOutageWatcher lets the calls made under the result wait for a system that
// has answered before and is now away. Other calls fail within their retries,
// since a person is waiting for them.
func WithOutageWatcher(ctx context.Context, watcher OutageWatcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, watcher)
}

// OutageWatcherOf returns nil if calls under ctx must not wait for a system.
func OutageWatcherOf(ctx context.Context) OutageWatcher {
	watcher, _ := ctx.Value(watcherKey{}).(OutageWatcher)
	return watcher
}
