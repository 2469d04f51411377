package connect

// Directory is another program's list of systems, from which they can be imported.
type Directory struct {
	// Name is that of the program.
	Name string
	// Find returns the user's own list, or an error that says where it was looked for.
	Find func() (path string, err error)
	// Read reads files only, and contacts no system.
	Read func(path string) (Listing, error)
}

// Listing is what a directory holds.
type Listing struct {
	Systems []Listed
	// Warnings says what was left out, and why.
	Warnings []string
}

// Listed is a system as a directory has it.
type Listed struct {
	// Name is short, such as the system's id, and Title is what the user calls it.
	// Either may repeat, or be no valid name in a project.
	Name, Title string
	// Address says in words how it is reached.
	Address string
	// Values holds its settings, perhaps without client and user, and never a secret.
	Values Values
}
