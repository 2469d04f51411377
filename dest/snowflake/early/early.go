// Package early keeps Snowflake's driver from making ~/.cache/snowflake whenever
// Spile starts on Linux. It imports so little that it is initialised first.
package early

import "os"

// CacheVariable names the folder in which the driver would keep tokens.
const CacheVariable = "SF_TEMPORARY_CREDENTIAL_CACHE_DIR"

// The folder exists, and takes no files. Setenv fails only for a malformed name.
func init() { _ = os.Setenv(CacheVariable, "/proc/self") }
