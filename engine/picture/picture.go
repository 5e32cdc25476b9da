// Package picture compares and crops screenshots.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif" // a reference may be in any of these formats
	_ "image/jpeg"
	"image/png"
	"os"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
)

// maxPixels is far more than any screen has. A small file can claim any size.
const maxPixels = 64 << 20

// Read decodes a file.
func Read(path string) (*image.RGBA, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Decode(content)
}

// Decode gives a picture whose corner is at 0,0.
func Decode(content []byte) (*image.RGBA, error) {
	if size, _, err := image.DecodeConfig(bytes.NewReader(content)); err == nil && size.Width*size.Height > maxPixels {
		return nil, fmt.Errorf("it is over the limit of %d pixels", maxPixels)
	}
	decoded, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	return cut(decoded, decoded.Bounds()), nil
}

// Encode gives a PNG.
func Encode(p *image.RGBA) []byte {
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, p) // only an empty picture fails
	return out.Bytes()
}

func cut(p image.Image, part image.Rectangle) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: part.Size()})
	draw.Draw(out, out.Rect, p, part.Min, draw.Src)
	return out
}

// Crop cuts a part, in viewport units, from a screenshot of the viewport.
func Crop(p *image.RGBA, viewport, part image.Rectangle) *image.RGBA {
	pixel := func(at image.Point) image.Point {
		return at.Sub(viewport.Min).Mul(p.Rect.Dx()).Div(max(viewport.Dx(), 1))
	}
	return cut(p, image.Rectangle{pixel(part.Min), pixel(part.Max)}.Intersect(p.Rect))
}

// Difference is the absolute RGB difference of two pictures of one size, in percent of the most it could be.
func Difference(a, b *image.RGBA) float64 {
	sum := 0
	for i := range a.Pix {
		if i%4 != 3 {
			sum += int(max(a.Pix[i], b.Pix[i]) - min(a.Pix[i], b.Pix[i]))
		}
	}
	return 100 * float64(sum) / float64(max(3*255*len(a.Pix)/4, 1))
}

// Compare gives the percentage of pixels that match in two pictures of one
// size, and a faded copy of actual with the others in red.
func Compare(reference, actual *image.RGBA) (float64, *image.RGBA) {
	diff, matching := image.NewRGBA(actual.Rect), 0
	for y := range actual.Rect.Dy() {
		for x := range actual.Rect.Dx() {
			got := actual.RGBAAt(x, y)
			if differ(reference.RGBAAt(x, y), got) {
				diff.SetRGBA(x, y, color.RGBA{R: 230, B: 40, A: 255})
				continue
			}
			matching++
			diff.SetRGBA(x, y, color.RGBA{170 + got.R/3, 170 + got.G/3, 170 + got.B/3, 255})
		}
	}
	return 100 * float64(matching) / float64(max(len(actual.Pix)/4, 1)), diff
}

// differ has Maestro's tolerance: a tenth of the distance from black to white.
func differ(a, b color.RGBA) bool {
	const tolerance = 0.01 * 3 * 255 * 255
	dr, dg, db := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return float64(dr*dr+dg*dg+db*db) > tolerance
}

// Blank reports whether a part of a picture is all of one colour.
func Blank(p *image.RGBA, part image.Rectangle) bool {
	background := p.RGBAAt(part.Min.X, part.Min.Y)
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if differ(background, p.RGBAAt(x, y)) {
				return false
			}
		}
	}
	return true
}
