// Package scheduler runs a project's Tasks when they are due. Other processes
// see and steer it through the files of a [Board].
package scheduler

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"gopkg.in/natefinch/lumberjack.v2"

	"spile/core/access"
)

const (
	// tick is how often the wall clock is read. No timer is set for a due time,
	// since timers stop while the machine sleeps.
	tick = time.Second
	// lockWait outlasts another process's look at whether a scheduler is running.
	lockWait = 300 * time.Millisecond

	logMegabytes, oldLogs = 1, 5
)

// ErrRunning means that the project has a scheduler already.
var ErrRunning = errors.New("a scheduler is already running for this project")

// Hooks tells a scheduler's owner what happens. Each may be nil.
type Hooks struct {
	// Log gets the lines of the log file too.
	Log io.Writer
	// Notify is called, on any goroutine, with a failure that is news. It must not wait.
	Notify func(Failure)
}

// Scheduler is the one scheduler of a project. It is safe for concurrent use.
type Scheduler struct {
	*Board
	notify  func(Failure)
	lock    *flock.Flock
	logFile io.Closer
	log     *slog.Logger
	wake    chan struct{}
	working sync.WaitGroup

	// mu guards all below.
	mu    sync.Mutex
	state state
	// saved is the state as it is on disk.
	saved state
	// jobs holds the runs under way by their Task's key.
	jobs map[string]*job
	// asked holds the keys of the Tasks that are to run now.
	asked map[string]bool
	// absent holds, by key, since when the file of a scheduled Task has been gone.
	absent map[string]time.Time
	// trouble is what keeps the scheduler itself from working, or "".
	trouble string
	// finishing is set once no further run may begin, and fatal if an error is why.
	finishing          bool
	fatal              error
	rechecked, expired time.Time
}

// Open makes this process the project's scheduler, until Close.
func Open(a access.Access, hooks Hooks) (*Scheduler, error) {
	s := &Scheduler{Board: NewBoard(a), notify: hooks.Notify, wake: make(chan struct{}, 1), jobs: map[string]*job{}, asked: map[string]bool{}}
	if _, err := s.files.load(); err != nil {
		return nil, err
	}
	if err := s.takeLock(); err != nil {
		return nil, err
	}
	file := &lumberjack.Logger{Filename: a.Dir.Log("scheduler"), MaxSize: logMegabytes, MaxBackups: oldLogs}
	out := io.Writer(file)
	if hooks.Log != nil {
		out = io.MultiWriter(file, hooks.Log)
	}
	s.logFile, s.log = file, slog.New(slog.NewTextHandler(out, nil))
	if err := s.restore(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Scheduler) takeLock() error {
	path := s.access.Dir.SchedulerLock()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	waiting, stop := context.WithTimeout(context.Background(), lockWait)
	defer stop()
	s.lock = flock.New(path)
	_, err := s.lock.TryLockContext(waiting, lockWait/10)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w: quit that one first, or see it with `spile schedule status`", ErrRunning)
	}
	return err
}

// Serve runs Tasks until ctx ends, which stops those that are running, or until
// [Scheduler.Finish] has had its effect. A due run that is stopped so goes on at
// the next start.
func (s *Scheduler) Serve(ctx context.Context) error {
	s.log.Info("started", "project", s.access.Dir)
	for ticks := time.Tick(tick); ctx.Err() == nil && !s.finished(); {
		s.Step(ctx)
		select {
		case <-ticks:
		case <-s.wake:
		case <-ctx.Done():
		}
	}
	s.Wait()
	s.log.Info("stopped")
	return s.fatal
}

// Wait returns when all that [Scheduler.Step] began has ended.
func (s *Scheduler) Wait() { s.working.Wait() }

// Close lets another scheduler take over. It follows Serve or Wait.
func (s *Scheduler) Close() error { return errors.Join(s.logFile.Close(), s.lock.Unlock()) }

// RunNow runs a Task once beside its schedule, if it has one, even during a pause.
func (s *Scheduler) RunNow(task string) { s.change(func() { s.asked[key(task)] = true }) }

// Finish lets the runs under way end, and begins no more.
func (s *Scheduler) Finish() { s.change(func() { s.finishing = true }) }

// Own returns the names of the Tasks that this scheduler is running.
func (s *Scheduler) Own() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var names []string
	for _, j := range s.jobs {
		names = append(names, j.task)
	}
	slices.Sort(names)
	return names
}

func (s *Scheduler) finished() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.finishing && len(s.jobs) == 0
}

// change runs f under the mutex, and has Serve take its next step at once.
func (s *Scheduler) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// elapsed reports whether an interval has passed since *last, in either
// direction, and if so moves *last to now.
func elapsed(last *time.Time, now time.Time, interval time.Duration) bool {
	if now.Sub(*last).Abs() < interval {
		return false
	}
	*last = now
	return true
}
