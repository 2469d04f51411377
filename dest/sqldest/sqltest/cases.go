package sqltest

import "testing"

func Run(t *testing.T, s Subject) {}
