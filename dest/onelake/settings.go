package onelake

import (
	"errors"
	"fmt"
	"path/filepath"

	"spile/core/connect"
	"spile/dest/entra"
)

const storageScope = "https://storage.azure.com/.default"

var asServicePrincipal = connect.When{Key: "auth", Value: entra.ServicePrincipal}

// Settings returns the settings that say where an item is and how to sign in.
func Settings(kind Kind) connect.Settings {
	return connect.Settings{
		{Key: "url", Label: "OneLake address", Help: "The address of the " + kind.Name + ", as Fabric shows it. Leave it empty to write to a folder."},
		{Key: "folder", Label: "Or a folder", Kind: connect.PathSetting, Help: "A local or network folder, in place of OneLake."},
		{
			Key: "auth", Label: "Sign-in", Kind: connect.ChoiceSetting, Default: entra.Browser,
			Choices: []string{entra.Browser, entra.ServicePrincipal, entra.AzureCLI, entra.DeviceCode},
			Help:    "Only for OneLake. Scheduled runs need service-principal or azure-cli.",
		},
		{Key: "tenant_id", Label: "Tenant ID", Help: "The Entra directory. A service principal needs it, and so does a guest."},
		{Key: "client_id", Label: "Client ID", Required: true, When: asServicePrincipal, Help: "The application ID of the service principal."},
		{
			Key: "client_secret", Label: "Client secret", Secret: true, When: asServicePrincipal,
			Help: "Kept in the keyring, or in the environment variable that client_secret_env names.",
		},
	}
}

// Account is that of a connector with [Settings]. The secret goes only to Entra.
func Account(values connect.Values) string {
	if values["url"] == "" || values["auth"] != entra.ServicePrincipal {
		return ""
	}
	return values["client_id"] + "@login.microsoftonline.com/" + values["tenant_id"]
}

// Open returns the store that [Settings] describe. It contacts nothing.
func Open(config connect.Config, kind Kind) (Store, error) {
	store, err := open(config.Values, kind)
	if err != nil {
		return nil, fmt.Errorf("destination %s: %w", config.Name, err)
	}
	return store, nil
}

func open(values connect.Values, kind Kind) (Store, error) {
	switch folder, url := values["folder"], values["url"]; {
	case folder == "" && url == "":
		return nil, errors.New("it needs the setting url for OneLake, or else folder")
	case folder != "" && url != "":
		return nil, errors.New("it has both url and folder: remove one")
	case folder != "":
		folder, err := filepath.Abs(folder)
		return Folder(folder), err
	}
	address, err := ParseAddress(values["url"], kind)
	if err != nil {
		return nil, err
	}
	credential, err := entra.For(values, storageScope)
	if err != nil {
		return nil, err
	}
	return Connect(address, credential, Options{})
}
