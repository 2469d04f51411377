package onelake_test

import (
	"strings"
	"testing"

	"spile/core/connect"
	"spile/dest/onelake"
	"spile/dest/onelake/onelaketest"
)

const (
	dfs       = "https://onelake.dfs.fabric.microsoft.com"
	workspace = "11111111-2222-3333-4444-555555555555"
	item      = "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee"
)

func TestAddressesAsUsersCopyThem(t *testing.T) {
	named := onelake.Address{Blob: "https://onelake.blob.fabric.microsoft.com", DFS: dfs, Workspace: "My Audit", Item: "sap.Lakehouse"}
	byID := onelake.Address{Blob: named.Blob, DFS: dfs, Workspace: workspace, Item: item}
	regional := named
	regional.Blob, regional.DFS = "https://westeurope-onelake.blob.fabric.microsoft.com", "https://westeurope-onelake.dfs.fabric.microsoft.com"
	for text, want := range map[string]onelake.Address{
		dfs + "/My Audit/sap.Lakehouse":                                                 named,
		dfs + "/My%20Audit/sap.Lakehouse/Tables/":                                       named,
		dfs + "/My Audit/sap/Files":                                                     named,
		` "HTTPS://OneLake.Blob.Fabric.Microsoft.com:443/My Audit/sap.Lakehouse" `:      named,
		"abfss://My Audit@onelake.dfs.fabric.microsoft.com/sap.Lakehouse/tables":        named,
		"abfss://" + workspace + "@onelake.dfs.fabric.microsoft.com/" + item:            byID,
		"https://app.fabric.microsoft.com/groups/" + workspace + "/lakehouses/" + item:  byID,
		"https://app.powerbi.com/groups/" + workspace + "/lakehouses/" + item + "?x=pb": byID,
		regional.DFS + "/My Audit/sap.Lakehouse":                                        regional,
	} {
		if got, err := onelake.ParseAddress(text, onelake.Lakehouse); err != nil || got != want {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
	if got, err := onelake.ParseAddress(dfs+"/"+workspace+"/"+item+"/Files/LandingZone/", onelake.Mirror); err != nil || got != byID {
		t.Errorf("a landing zone gives %+v, %v", got, err)
	}
}

func TestAddressesThatAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"": "not the address",
		"http://onelake.dfs.fabric.microsoft.com/w/i":               "not the address",
		"https://onelake.dfs.fabric.microsoft.com.example/w/i":      "not the address",
		"https://me:hunter2@onelake.dfs.fabric.microsoft.com/w/i":   "not the address",
		"abfss://w@account.dfs.core.windows.example/i?sig=hunter2":  "not the address",
		"https://app.fabric.microsoft.com/groups/w/warehouses/item": "not the address",
		dfs + "/w":                               "not the address",
		dfs + "/w/i.Lakehouse/Tables/dbo":        "the folder Tables/dbo",
		dfs + "/w/i.Lakehouse/Files/LandingZone": "the folder Files/LandingZone",
		dfs + "/" + workspace + "/i.Lakehouse":   "two names or two GUIDs",
	} {
		if _, err := onelake.ParseAddress(text, onelake.Lakehouse); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestSettings(t *testing.T) {
	url := dfs + "/w/i"
	for want, values := range map[string]connect.Values{
		"needs the setting url":       {},
		"both url and folder":         {"url": url, "folder": "lake"},
		"needs the setting tenant_id": {"url": url, "auth": "service-principal", "client_id": "app", "client_secret": "s"},
	} {
		_, err := onelake.Open(connect.Config{Name: "lake", Values: values}, onelake.Lakehouse)
		onelaketest.WantError(t, err, nil, want)
	}
	principal := connect.Values{"auth": "service-principal", "client_id": "app", "tenant_id": "t"}
	if account := onelake.Account(principal); account != "" {
		t.Errorf("a folder needs a secret for %s", account)
	}
	if principal["url"] = url; onelake.Account(principal) != "app@login.microsoftonline.com/t" {
		t.Errorf("the account is %s", onelake.Account(principal))
	}
}

func TestSafeName(t *testing.T) {
	for name, want := range map[string]string{
		"BKPF": "BKPF", "/BIC/AZ_1": "BIC_AZ_1", "Order items": "Order_items", "Größe": "Größe", "../x": "2E__2E__x", "con": "con_", "_/": "",
	} {
		if got := onelake.SafeName(name); got != want {
			t.Errorf("%s becomes %s instead of %s", name, got, want)
		}
	}
}
