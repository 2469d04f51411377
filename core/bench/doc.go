// Package bench measures the whole program against the demo system, each in a
// process of its own. It holds only benchmarks; docs/performance.md has their
// method and figures.
package bench
