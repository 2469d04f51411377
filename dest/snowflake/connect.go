package snowflake

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	sf "github.com/snowflakedb/gosnowflake/v2"

	"spile/core/connect"
	"spile/dest/snowflake/early"
	"spile/dest/sqldest"
)

// init keeps the driver from probing cloud metadata addresses, loading a native
// library, sending telemetry and logging. None of these calls can fail.
func init() {
	for _, name := range []string{"SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "SF_DISABLE_MINICORE", "SF_TELEMETRY_DISABLE_CONNECTION_SHAPE"} {
		_ = os.Setenv(name, "true")
	}
	_ = os.Unsetenv(early.CacheVariable)
	_ = sf.GetLogger().SetLogLevel("OFF")
}

// account is how to reach one account.
type account struct {
	values  connect.Values
	address *url.URL
	name    string
	// keep is set where signing in takes a person, so that sessions outlive a call.
	keep bool
}

const domain = ".snowflakecomputing."

var (
	accountAddress   = regexp.MustCompile(`^(?:https://)?([a-z0-9_-]+)((?:\.[a-z0-9_-]+)*)/?$`)
	snowsightAddress = regexp.MustCompile(`^(?:https://)?app\.snowflake\.com/([a-z0-9]+)/([a-z0-9_]+)(?:[/#].*)?$`)
)

// locate returns the address and the name of the account.
func locate(values connect.Values) (*url.URL, string, error) {
	given := snowsightAddress.ReplaceAllString(strings.ToLower(values["account"]), "$1-$2")
	parts := accountAddress.FindStringSubmatch(given)
	if parts == nil {
		return nil, "", errors.New("the setting account must be an identifier such as myorg-audit, or an address such as myorg-audit.snowflakecomputing.com")
	}
	if values["url"] != "" {
		address, err := url.Parse(strings.ToLower(values["url"]))
		return address, parts[1], err
	}
	host := parts[1] + parts[2]
	if !strings.HasSuffix(host, domain+"com") && !strings.HasSuffix(host, domain+"cn") {
		host += domain + "com"
	}
	return &url.URL{Scheme: "https", Host: host}, parts[1], nil
}

func newAccount(values connect.Values) (*account, error) {
	address, name, err := locate(values)
	if err != nil {
		return nil, err
	}
	if address.Scheme != "https" && !net.ParseIP(address.Hostname()).IsLoopback() {
		return nil, errors.New("the setting url must begin with https")
	}
	return &account{values: values, address: address, name: name, keep: values["auth"] == browser}, nil
}

// signInWait ends a prompt that nobody answers, as in a scheduled run.
const signInWait = 5 * time.Minute

func (a *account) config() (config sf.Config, err error) {
	port, _ := strconv.Atoi(a.address.Port()) // 0 is the default
	config = sf.Config{
		Account: a.name, Protocol: a.address.Scheme, Host: a.address.Hostname(), Port: port,
		User: a.values["user"], Warehouse: a.values["warehouse"], Role: a.values["role"], Application: "Spile",
		LoginTimeout: cmp.Or(a.values.Duration("timeout"), time.Minute), ExternalBrowserTimeout: signInWait, CleanupTimeout: cleanupWait,
		DisableOCSPChecks: true, DisableQueryContextCache: true,
		// Each of these could be set otherwise for the user or the account.
		Params: map[string]*string{
			"AUTOCOMMIT": new("true"), "TRANSACTION_ABORT_ON_ERROR": new("true"), "ABORT_DETACHED_QUERY": new("true"),
			"DATE_INPUT_FORMAT": new("AUTO"), "TIME_INPUT_FORMAT": new("AUTO"), "ROWS_PER_RESULTSET": new("0"),
			"LOCK_TIMEOUT":             new(fmt.Sprint(int(a.values.Duration("lock_wait").Seconds()))),
			"CLIENT_TELEMETRY_ENABLED": new("false"), "QUERY_TAG": new("Spile"),
		},
	}
	switch a.values["auth"] {
	case token:
		config.Authenticator, config.Token = sf.AuthTypePat, strings.TrimSpace(a.values["token"])
	case browser:
		config.Authenticator = sf.AuthTypeExternalBrowser
	default:
		config.Authenticator = sf.AuthTypeJwt
		config.PrivateKey, err = readKey(a.values["key_file"], a.values["passphrase"])
	}
	return config, err
}

// kept holds a pool of idle sessions for each account that keeps them, since a
// destination is opened anew for every run and every page of the grid.
var kept = struct {
	sync.Mutex
	pools map[string]*sql.DB
}{pools: map[string]*sql.DB{}}

// keepFor is less than the four hours after which Snowflake ends an idle session.
const keepFor = 3 * time.Hour

func (a *account) pool(config sf.Config) *sql.DB {
	connector := sf.NewConnector(sf.SnowflakeDriver{}, config)
	if !a.keep {
		return sql.OpenDB(connector)
	}
	kept.Lock()
	defer kept.Unlock()
	key := fmt.Sprintf("%q", []string{a.address.Host, config.Account, config.User, config.Role, config.Warehouse, a.values["lock_wait"]})
	if kept.pools[key] == nil {
		kept.pools[key] = sql.OpenDB(connector)
		kept.pools[key].SetConnMaxIdleTime(keepFor)
	}
	return kept.pools[key]
}

// open starts a session, or takes a kept one.
func (a *account) open(ctx context.Context) (*database, error) {
	config, err := a.config()
	if err != nil {
		return nil, err
	}
	db := &database{keep: a.keep, pool: a.pool(config), link: sqldest.Link{Explain: a.explain}}
	if db.link.Conn, err = db.pool.Conn(ctx); err != nil {
		db.Close()
		return nil, db.link.Failure(ctx, err)
	}
	return db, nil
}
