// Package save writes a user's file so that a full disk, a crash or a kill
// leaves the old content or the new, never a part of either.
package save

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// File replaces or creates the file at path. If path is a symbolic link, the
// link stays and its target is replaced.
func File(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(In(root, filepath.Base(path), data), root.Close())
}

// In replaces or creates the file name inside root. A file that is replaced
// keeps its permissions.
func In(root *os.Root, name string, data []byte) error {
	temporary := filepath.Join(filepath.Dir(name), ".vaude-"+rand.Text()+".tmp")
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return about(name, err)
	}
	if old, missing := root.Stat(name); missing == nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(data)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary) // the first error is the one to report
		return about(name, err)
	}
	return nil
}

// about names the user's file in err, in place of the temporary one.
func about(name string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return &fs.PathError{Op: "save", Path: name, Err: err}
}
