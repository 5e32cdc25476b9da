package app

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
)

// Screenshot returns a PNG with scale pixels to a unit. Each element is a box
// whose colour follows its text and state, so a changed screen looks different.
func (a *App) Screenshot(scale int) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, Width*scale, Height*scale))
	draw.Draw(picture, picture.Rect, image.Black, image.Point{}, draw.Src)
	if root := a.Screen(); root != nil {
		root.paint(picture, root.Bounds, scale)
	}
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&file, picture); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func (e *Element) paint(picture draw.Image, clip image.Rectangle, scale int) {
	box := e.Bounds.Intersect(clip)
	sum := crc32.ChecksumIEEE(fmt.Append(nil, e.ID, e.Text, e.Focused, e.Checked))
	shade := image.NewUniform(color.RGBA{uint8(sum), uint8(sum >> 8), uint8(sum >> 16), 255})
	draw.Draw(picture, image.Rectangle{box.Min.Mul(scale), box.Max.Mul(scale)}, shade, image.Point{}, draw.Src)
	for _, child := range e.Children {
		child.paint(picture, box, scale)
	}
}
