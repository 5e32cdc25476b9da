package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	_ "image/gif" // a reference screenshot may be in any of these formats
	"image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/image/draw"
)

const (
	// pictureBudget keeps a report with hundreds of failures small enough to open and to send.
	pictureBudget = 48 << 20
	// A picture larger than maxVerbatimBytes is scaled to maxPictureSide and compressed.
	maxVerbatimBytes = 256 << 10
	maxPictureSide   = 1400
	maxPictureBytes  = 64 << 20
	maxPicturePixels = 50_000_000
)

// album embeds pictures until its budget is spent.
type album struct{ budget int }

// embed returns a picture as a data URL, or else why it cannot.
func (a *album) embed(o *origin, path string) (url template.URL, problem string) {
	if a.budget <= 0 {
		return "", "left out to keep this report small"
	}
	content := o.read(path)
	if content == nil {
		return "", "not found when this report was written"
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil || size.Width*size.Height > maxPicturePixels {
		return "", "not a picture that can be shown"
	}
	if len(content) > maxVerbatimBytes {
		content, err = shrink(content)
		if err != nil {
			return "", "not a picture that can be shown"
		}
		format = "jpeg"
	}
	url = template.URL("data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(content))
	a.budget -= len(url)
	return url, ""
}

func shrink(content []byte) ([]byte, error) {
	picture, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	if size := picture.Bounds().Size(); max(size.X, size.Y) > maxPictureSide {
		small := image.NewRGBA(image.Rectangle{Max: size.Mul(maxPictureSide).Div(max(size.X, size.Y))})
		draw.ApproxBiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
		picture = small
	}
	var b bytes.Buffer
	err = jpeg.Encode(&b, picture, &jpeg.Options{Quality: 80})
	return b.Bytes(), err
}

// read returns an artifact, or nil. A log that was downloaded from CI with its
// artifacts has them beside it, under some tail of the path they once had.
func (o *origin) read(path string) []byte {
	var places []string
	if o.logDir != "" {
		parts := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
		// A bare name could be another flow's file, so a tail keeps its folder.
		for i := range max(len(parts)-1, 1) {
			places = append(places, filepath.Join(o.logDir, filepath.Join(parts[i:]...)))
		}
	}
	for _, place := range append(places, filepath.Join(o.dir, path), path) {
		if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() && info.Size() <= maxPictureBytes {
			if content, err := os.ReadFile(place); err == nil {
				return content
			}
		}
	}
	return nil
}
