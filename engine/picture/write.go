package picture

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

// Write saves a picture in the format that its name asks for: whole, as another flow may be reading it.
func Write(path string, p *image.RGBA) (err error) {
	var content bytes.Buffer
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		err = png.Encode(&content, p)
	case ".jpg", ".jpeg":
		err = jpeg.Encode(&content, p, &jpeg.Options{Quality: 100})
	case ".bmp":
		err = bmp.Encode(&content, p)
	case ".tiff":
		err = tiff.Encode(&content, p, nil)
	default:
		err = errors.New("a screenshot cannot be kept in that format; name a .png")
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = atomic.WriteFile(path, &content)
	}
	if err != nil {
		return err
	}
	return os.Chmod(path, 0o644) // a temporary file starts out private
}
