package rfcserver

// ReportOptions vary how a system runs reports.
type ReportOptions struct{}

// reportState is what a server remembers of reports, such as its jobs. Calls
// reach it side by side.
type reportState struct{}

// reportSession is what an ABAP session remembers, such as its logon to XBP.
// Calls reach it one at a time.
type reportSession struct{}

// reportModules returns the modules that describe and run reports. It is called
// once, before the server serves.
func (s *Server) reportModules() []module { return nil }
