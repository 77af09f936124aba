package probe

import (
	"crypto/sha256"
	"debug/buildinfo"
	"debug/pe"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/vaude-bench/vaude/probe/record"
)

// program is the file under test, known by its content.
type program struct {
	path  string
	build record.Build
	// forWindows says that it is a Windows program, and windowed that it has no console.
	forWindows, windowed bool
}

func inspect(path string) (p program, err error) {
	if info, err := os.Stat(path); err != nil {
		return p, err
	} else if !info.Mode().IsRegular() {
		return p, fmt.Errorf("%s is not a file", path)
	}
	// A bare name is the file in this folder, not one on the PATH.
	if p.path, err = filepath.Abs(path); err != nil {
		return p, err
	}
	file, err := os.Open(path)
	if err != nil {
		return p, err
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		return p, err
	}
	p.build.SHA256 = hex.EncodeToString(digest.Sum(nil))

	// This version stands if the host gives none.
	if info, err := buildinfo.Read(file); err == nil {
		p.build.Version = info.Main.Version
	}
	if image, err := pe.NewFile(file); err == nil && image.OptionalHeader != nil {
		header, _ := image.OptionalHeader.(*pe.OptionalHeader64)
		p.forWindows, p.windowed = true, header != nil && header.Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_GUI
	}
	return p, nil
}
