// Spile extracts SAP data into databases. This file is the only wiring: it
// hands the connectors and the window to the commands.
package main

import (
	_ "embed" // FyneApp.toml
	"os"
	"time"

	"spile/core/access"
	"spile/core/cli"
	"spile/core/connect"
	"spile/core/secrets"
	"spile/dest"
	"spile/gui/launch"
	"spile/resources"
	"spile/sap"
)

//go:embed FyneApp.toml
var manifest string

func main() { os.Exit(program().Run(os.Args[1:])) }

func program() cli.Program {
	return cli.Program{
		Access: access.Access{
			Connectors: connect.Connectors{Sources: sap.Connectors(), Destinations: dest.Connectors()},
			Keyring:    secrets.System{},
			Now:        time.Now,
		},
		Manifest:    manifest,
		Demo:        sap.Demo(),
		DemoProject: resources.DemoProject(),
		Library:     resources.Library(),
		Window:      launch.Window,
		Tray:        launch.Tray,
	}
}
