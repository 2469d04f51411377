//go:build !console && !windows

package launch

const openGLRemedy = "Install Mesa's software renderer (libgl1-mesa-dri on Debian and Ubuntu), and switch on GLX in the remote desktop's server."

// announce returns err, which the command prints.
func announce(err error) error { return err }
