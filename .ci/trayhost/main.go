// Trayhost stands in for a desktop's tray and notifications on the session bus.
//
//	trayhost serve           prints each item that registers and each notification
//	trayhost menu            prints the item's menu, a path on each line
//	trayhost click PATH      chooses an entry, as in "demo > Run now"
//	trayhost outline         prints a checksum of the icon's outline, without its colours
package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	watcherName = "org.kde.StatusNotifierWatcher"
	watcherPath = "/StatusNotifierWatcher"
	noticesName = "org.freedesktop.Notifications"
	itemName    = "org.kde.StatusNotifierItem"

	// settling is longer than the tray takes to notice a change.
	settling = 1200 * time.Millisecond
)

func main() {
	bus, err := dbus.SessionBus()
	if err == nil {
		err = run(bus, os.Args[1], strings.Join(os.Args[2:], " "))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(bus *dbus.Conn, command, path string) error {
	if command == "serve" {
		return serve(bus)
	}
	var owner, at string
	if err := bus.Object(watcherName, watcherPath).Call(watcherName+".Latest", 0).Store(&owner, &at); err != nil {
		return err
	}
	item := bus.Object(owner, dbus.ObjectPath(at))
	if command == "outline" {
		return printOutline(item)
	}
	var menuPath dbus.ObjectPath
	if err := item.StoreProperty(itemName+".Menu", &menuPath); err != nil {
		return err
	}
	menu := bus.Object(owner, menuPath)
	entries, err := entriesOf(menu)
	id, found := entries[path]
	switch {
	case err != nil:
		return err
	case command == "menu":
		fmt.Println(strings.Join(slices.Sorted(maps.Keys(entries)), "\n"))
		return nil
	case !found:
		return fmt.Errorf("the menu has no %q", path)
	}
	// A menu that is built anew has other ids, and the click would be lost.
	time.Sleep(settling)
	if later, err := entriesOf(menu); err != nil || later[path] != id {
		return errors.Join(errors.New("the menu is still changing"), err)
	}
	return menu.Call("com.canonical.dbusmenu.Event", 0, id, "clicked", dbus.MakeVariant(""), uint32(0)).Err
}

func serve(bus *dbus.Conn) error {
	latest := make(chan [2]string, 1)
	latest <- [2]string{}
	watcher := map[string]any{
		"RegisterStatusNotifierItem": func(sender dbus.Sender, path string) *dbus.Error {
			<-latest
			latest <- [2]string{string(sender), path}
			fmt.Println("registered", sender)
			return nil
		},
		"Latest": func() (string, string, *dbus.Error) {
			item := <-latest
			latest <- item
			return item[0], item[1], nil
		},
	}
	notices := map[string]any{
		"Notify": func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			fmt.Printf("notified %s: %s\n", title, body)
			return 1, nil
		},
	}
	err := errors.Join(bus.ExportMethodTable(watcher, watcherPath, watcherName),
		bus.ExportMethodTable(notices, "/org/freedesktop/Notifications", noticesName))
	for _, name := range []string{noticesName, watcherName} {
		_, nameErr := bus.RequestName(name, dbus.NameFlagDoNotQueue)
		err = errors.Join(err, nameErr)
	}
	if err == nil {
		fmt.Println("serving")
		<-bus.Context().Done()
	}
	return err
}

type layout struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// entriesOf returns the ids of a menu's entries by their paths.
func entriesOf(menu dbus.BusObject) (map[string]int32, error) {
	var revision uint32
	var root layout
	if err := menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root); err != nil {
		return nil, err
	}
	entries := map[string]int32{}
	return entries, collect(root, "", entries)
}

func collect(parent layout, prefix string, entries map[string]int32) error {
	for _, variant := range parent.Children {
		var child layout
		if err := dbus.Store([]any{variant.Value()}, &child); err != nil {
			return err
		}
		label, _ := child.Properties["label"].Value().(string)
		entries[prefix+label] = child.ID
		if err := collect(child, prefix+label+" > ", entries); err != nil {
			return err
		}
	}
	return nil
}

func printOutline(item dbus.BusObject) error {
	var icons []struct {
		Width, Height int32
		ARGB          []byte
	}
	if err := item.StoreProperty(itemName+".IconPixmap", &icons); err != nil {
		return err
	} else if len(icons) == 0 || len(icons[0].ARGB) == 0 {
		return errors.New("the item has no icon")
	}
	var alpha []byte
	for pixel := range slices.Chunk(icons[0].ARGB, 4) {
		alpha = append(alpha, pixel[0])
	}
	fmt.Println(crc32.ChecksumIEEE(alpha))
	return nil
}
