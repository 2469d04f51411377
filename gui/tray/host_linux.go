package tray

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/godbus/dbus/v5"
)

const withoutTray = "`spile-cli schedule` runs Tasks on their schedules without one"

// AwaitHost waits up to a time for the desktop to have a tray. Without one Fyne
// would only log it, and leave a scheduler that nobody can see or quit.
func AwaitHost(ctx context.Context, wait time.Duration) (err error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err == nil {
		defer func() { err = errors.Join(err, bus.Close()) }()
		if err = bus.Auth(nil); err == nil {
			err = bus.Hello()
		}
	}
	if err != nil {
		return fmt.Errorf("this desktop has no tray, since it has no session bus (%w); %s", err, withoutTray)
	}
	for late := time.Now().Add(wait); ; time.Sleep(250 * time.Millisecond) {
		var found bool
		err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&found)
		if found || err != nil {
			return err
		} else if !time.Now().Before(late) {
			return errors.New("this desktop has no tray (on GNOME the AppIndicator extension adds one); " + withoutTray)
		}
	}
}
