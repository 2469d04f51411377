package catalog

import (
	"spile/core/mask"
	"spile/core/model"
)

// MaskKey returns the key of a Task that masks. If there is none, the error
// wraps access.ErrNoMaskKey.
func (c *Catalog) MaskKey(task *model.Task) (mask.Key, error) { return c.access.MaskKey(task) }

// StoreMaskKey puts a Task's key into the keyring. Unless replace is set, it
// fails with access.ErrOtherMaskKey where another key would be lost.
func (c *Catalog) StoreMaskKey(task *model.Task, key mask.Key, replace bool) error {
	return c.access.StoreMaskKey(task, key, replace)
}
